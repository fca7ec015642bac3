export type ErrorCode =
  | 'USAGE'
  | 'UNKNOWN_COLUMN'
  | 'OUTPUT_REFUSED'
  | 'NO_INPUT'
  | 'BAD_FILE'
  | 'BAD_ROW'
  | 'BAD_SHUFFLE'
  | 'REPEATED_KEY'
  | 'IO'
  | 'CLOSED_PIPE'
  | 'JOB_FAILED';

export interface Place {
  file?: string;
  line?: number;
}

/** An error as plain data, to cross from a thread or a task to the driver. */
export interface Fault extends Place {
  code: ErrorCode;
  reason: string;
  remedy: string;
}

export class JoinError extends Error {
  override readonly name = 'JoinError';
  readonly code: ErrorCode;
  readonly reason: string;
  readonly remedy: string;
  readonly file?: string;
  readonly line?: number;

  constructor(code: ErrorCode, reason: string, remedy: string, { file, line }: Place = {}) {
    const place = [file, line].filter((part) => part !== undefined).join(':');
    super(`${place && `${place}: `}${reason}\n  ${remedy}`);
    this.code = code;
    this.reason = reason;
    this.remedy = remedy;
    this.file = file;
    this.line = line;
  }

  static from(fault: Fault): JoinError {
    return new JoinError(fault.code, fault.reason, fault.remedy, fault);
  }

  toJSON(): Fault {
    return { code: this.code, reason: this.reason, remedy: this.remedy, file: this.file, line: this.line };
  }

  get exitStatus(): number {
    if (this.code === 'CLOSED_PIPE') return 0;
    return ['USAGE', 'UNKNOWN_COLUMN', 'OUTPUT_REFUSED'].includes(this.code) ? 2 : 1;
  }
}

export const usageError = (reason: string, remedy: string): JoinError => new JoinError('USAGE', reason, remedy);

const DISK_FULL: [ErrorCode, string, string] = [
  'IO',
  'no space is left on the disk',
  'Free some space, or choose another disk with -o or --temp-dir.',
];
const DENIED: [ErrorCode, string, string] = ['IO', 'permission denied', 'Check its permissions, or use another path.'];
const MISSING: [ErrorCode, string, string] = ['NO_INPUT', 'no such file or folder', 'Check the path.'];

const SYSTEM_ERRORS: Record<string, [ErrorCode, string, string]> = {
  ENOENT: MISSING,
  ENOTDIR: MISSING,
  EACCES: DENIED,
  EPERM: DENIED,
  ENOSPC: DISK_FULL,
  EDQUOT: DISK_FULL,
  EFBIG: ['IO', 'the file has reached the largest size allowed', 'Raise `ulimit -f`, or write to another disk.'],
  EROFS: ['IO', 'the disk is read-only', 'Choose another disk with -o or --temp-dir.'],
  EISDIR: ['BAD_FILE', 'this is a folder', 'Name a file.'],
  ELOOP: ['IO', 'its symbolic links go round in a circle', 'Mend the links, or name the file itself.'],
  ENAMETOOLONG: ['IO', 'the name is too long for the file system', 'Use a shorter one.'],
  EMFILE: ['IO', 'too many files are open', 'Raise `ulimit -n`, or give fewer --threads.'],
  EPIPE: ['CLOSED_PIPE', 'the reader of the output has gone', 'Nothing more needs writing.'],
};

/** Gives any thrown value a cause and a remedy. `file` is what was being read or written. */
export function asJoinError(error: unknown, file?: string): JoinError {
  if (error instanceof JoinError) return error;
  const { code, path, message } = Object(error) as { code?: string; path?: string; message?: string };
  const known = SYSTEM_ERRORS[code ?? ''];
  if (known) return new JoinError(...known, { file: file ?? path });
  return new JoinError('JOB_FAILED', message ?? String(error), 'Run it again; if it repeats, report it as a bug.', {
    file,
  });
}

/** For `.catch()`: rethrows a system error with the user's name for the file. */
export const failOn =
  (file: string) =>
  (error: unknown): never => {
    throw asJoinError(error, file);
  };
