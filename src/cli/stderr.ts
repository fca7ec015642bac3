// Making `process.stderr` takes a twentieth of a small join's time, so it waits until a stream is what is needed.
import { fstatSync, writeSync } from 'node:fs';
import { succeeds } from '../storage/local/blocking.js';

export const isOnScreen = (): boolean =>
  fstatSync(2).isCharacterDevice() && process.stderr.isTTY && process.env.TERM !== 'dumb';

export function tell(text: string): void {
  let rest = Buffer.from(text);
  succeeds(() => {
    rest = rest.subarray(writeSync(2, rest));
  });
  // A pipe that is full may have been set not to block.
  if (rest.length > 0) process.stderr.on('error', () => {}).write(rest);
}
