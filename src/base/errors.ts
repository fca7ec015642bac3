import { hasSmallReservations, SMALL_RESERVATIONS } from './address-limit.js';

export type ErrorCode =
  | 'USAGE'
  | 'UNKNOWN_COLUMN'
  | 'OUTPUT_REFUSED'
  | 'NO_INPUT'
  | 'BAD_FILE'
  | 'BAD_ROW'
  | 'BAD_SHUFFLE'
  | 'REPEATED_KEY'
  | 'TOO_FEW_MATCHES'
  | 'IO'
  | 'CLOSED_PIPE'
  | 'JOB_FAILED';

export interface Place {
  file?: string;
  line?: number;
  /** The key that --validate found repeated, and its table. The driver looks for the lines that have it. */
  repeat?: { table: number; key: string };
  /** A cell that an expression could not read, and the number of its field. The driver looks for its line. */
  badCell?: { input: number; text: string };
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
  readonly repeat?: Place['repeat'];
  badCell?: Place['badCell'];

  constructor(
    code: ErrorCode,
    reason: string,
    remedy: string,
    { file, line, repeat, badCell }: Place = {},
    cause?: unknown,
  ) {
    const place = [file, line].filter((part) => part !== undefined).join(':');
    super(`${place && `${place}: `}${reason}\n  ${remedy}`, cause === undefined ? undefined : { cause });
    this.code = code;
    this.reason = reason;
    this.remedy = remedy;
    this.file = file;
    this.line = line;
    this.repeat = repeat;
    this.badCell = badCell;
  }

  static from(fault: Fault): JoinError {
    return new JoinError(fault.code, fault.reason, fault.remedy, fault);
  }

  toJSON(): Fault {
    const { code, reason, remedy, file, line, repeat, badCell } = this;
    return { code, reason, remedy, file, line, repeat, badCell };
  }

  get exitStatus(): number {
    if (this.code === 'CLOSED_PIPE') return 0;
    return ['USAGE', 'UNKNOWN_COLUMN', 'OUTPUT_REFUSED'].includes(this.code) ? 2 : 1;
  }
}

export const usageError = (reason: string, remedy: string): JoinError => new JoinError('USAGE', reason, remedy);

type Explanation = [code: ErrorCode, reason: string, remedy: string];

const DISK_FULL: Explanation = [
  'IO',
  'no space is left on the disk',
  'Free some space, or choose another disk with -o or --temp-dir.',
];
const DENIED: Explanation = ['IO', 'permission denied', 'Check its permissions, or use another path.'];
const MISSING: Explanation = ['NO_INPUT', 'no such file or folder', 'Check the path.'];
const NO_MEMORY: Explanation = [
  'JOB_FAILED',
  'the system would give no more memory',
  'Raise `ulimit -v` or the limit of the container, or give a smaller --memory and fewer --threads.',
];

const NO_ADDRESSES: Explanation = [
  'JOB_FAILED',
  'WebAssembly could not reserve its 10 GB of addresses',
  `Start Node with ${SMALL_RESERVATIONS}, as by NODE_OPTIONS=${SMALL_RESERVATIONS}, or lift \`ulimit -v\`.`,
];

/** Makes the error for running out of memory. `what` names the program or the part of it that ran out. */
export const noMemoryError = (what: string): JoinError => new JoinError(...NO_MEMORY, { file: what });

/** V8's errors for failed allocations have no code, so they are recognised by their messages. */
const ALLOCATION_FAILED = /allocation failed|could not allocate memory|Out of memory|Unable to grow instance memory/i;

const SYSTEM_ERRORS: Record<string, Explanation> = {
  ENOENT: MISSING,
  ENOTDIR: MISSING,
  EACCES: DENIED,
  EPERM: DENIED,
  ENOSPC: DISK_FULL,
  EDQUOT: DISK_FULL,
  EFBIG: ['IO', 'the file has reached the largest size allowed', 'Raise `ulimit -f`, or write to another disk.'],
  EROFS: ['IO', 'the disk is read-only', 'Choose another disk with -o or --temp-dir.'],
  EISDIR: ['BAD_FILE', 'this is a folder', 'Name a file.'],
  ELOOP: ['IO', 'the symbolic links in this path form a loop', 'Fix the links, or name the file itself.'],
  ENAMETOOLONG: ['IO', 'the name is too long for the file system', 'Use a shorter name.'],
  EMFILE: ['IO', 'too many files are open', 'Raise `ulimit -n`, or give fewer --threads.'],
  ENFILE: ['IO', 'too many files are open on this machine', 'End other programs, or raise the limit fs.file-max.'],
  EIO: ['IO', 'the disk failed to read or write', 'Check the disk, or its connection.'],
  ESTALE: ['IO', 'the file was removed or replaced on its server', 'Run the join again when nothing is writing to it.'],
  ENOMEM: NO_MEMORY,
  ERR_MEMORY_ALLOCATION_FAILED: NO_MEMORY,
  EPIPE: ['CLOSED_PIPE', 'the program that reads the output has closed it', 'Nothing more needs writing.'],
};

/** The explanation for a process or a thread that the system refused to start. */
const NO_PROCESS: Explanation = [
  'JOB_FAILED',
  'the system would start no more processes or threads',
  'Raise `ulimit -u` and `ulimit -v`, or give fewer --threads.',
];

function explanationOf(error: unknown): Explanation | undefined {
  const { code = '', message = '', syscall = '' } = Object(error) as NodeJS.ErrnoException;
  if (error instanceof RangeError && ALLOCATION_FAILED.test(message)) {
    return /^WebAssembly\.\w+\(\)/.test(message) && !hasSmallReservations() ? NO_ADDRESSES : NO_MEMORY;
  }
  if (code === 'EAGAIN' && syscall.startsWith('spawn')) return NO_PROCESS;
  // When a thread fails to start, the system's error code appears only in the message.
  if (code === 'ERR_WORKER_INIT_FAILED') return message.includes('EMFILE') ? SYSTEM_ERRORS.EMFILE : NO_PROCESS;
  return SYSTEM_ERRORS[code];
}

const messageOf = (error: unknown): string => (Object(error) as Partial<Error>).message ?? String(error);

/** Turns any thrown value into a JoinError with a reason and a remedy. `file` is what was being read or written. */
export function asJoinError(error: unknown, file?: string): JoinError {
  if (error instanceof JoinError) return error;
  const known = explanationOf(error);
  if (known) return new JoinError(...known, { file: file ?? (error as NodeJS.ErrnoException).path }, error);
  // Any other failure of a system call is a problem with the machine, so the remedy does not call it a bug.
  if (Object(error).syscall)
    return new JoinError('IO', messageOf(error), 'Check the path and its disk.', { file }, error);
  return new JoinError(
    'JOB_FAILED',
    messageOf(error),
    'Run it again; if it repeats, report it as a bug.',
    { file },
    error,
  );
}

/** Turns the error of a stream, which the library's caller may have supplied, into a JoinError. */
export function streamError(error: unknown, file: string): JoinError {
  if (error instanceof JoinError || explanationOf(error)) return asJoinError(error, file);
  return new JoinError('IO', messageOf(error), 'Check what is at the other end of the stream.', { file }, error);
}

export const callbackError = (error: unknown, name: string): JoinError =>
  new JoinError(
    'JOB_FAILED',
    `${name} threw: ${messageOf(error)}`,
    "What it threw is this error's `cause`.",
    {},
    error,
  );

/** Makes a handler for `.catch()` that rethrows a system error under the name that the user gave the file. */
export const failOn =
  (file: string) =>
  (error: unknown): never => {
    throw asJoinError(error, file);
  };
