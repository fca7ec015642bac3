// A task that the local runner started says how far it has come, in lines on stderr.

export interface Passed {
  read: number;
  written: number;
}

/** The variable that asks for them. */
export const WANTS_PROGRESS = 'MRJOIN_PROGRESS';

const PREFIX = 'mrjoin-progress';
const STEP_BYTES = 1 << 20;

const passed: Passed = { read: 0, written: 0 };
let told = 0;

export function countBytes(direction: keyof Passed, count: number): void {
  passed[direction] += count;
  if (passed.read - told >= STEP_BYTES) tellProgress();
}

export async function* withProgress<Block extends { bytes: Uint8Array }>(
  blocks: AsyncIterable<Block>,
): AsyncGenerator<Block> {
  for await (const block of blocks) {
    yield block;
    countBytes('read', block.bytes.length);
  }
}

export function tellProgress(): void {
  told = passed.read;
  if (process.env[WANTS_PROGRESS]) process.stderr.write(`${PREFIX} ${passed.read} ${passed.written}\n`);
}

export function parseProgress(line: string): Passed | undefined {
  const [prefix, read, written] = line.split(' ');
  return prefix === PREFIX ? { read: Number(read), written: Number(written) } : undefined;
}
