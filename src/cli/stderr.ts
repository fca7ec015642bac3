// Writes to standard error through its file descriptor. Creating `process.stderr` takes a twentieth of a small join's
// time, so that stream is used only where a plain write will not do.
import { fstatSync, writeSync } from 'node:fs';
import { succeeds } from '../storage/local/blocking.js';

export const isOnScreen = (): boolean =>
  fstatSync(2).isCharacterDevice() && process.stderr.isTTY && process.env.TERM !== 'dumb';

export function tell(text: string): void {
  let rest = Buffer.from(text);
  succeeds(() => {
    rest = rest.subarray(writeSync(2, rest));
  });
  // A write to a full, non-blocking pipe fails or is cut short. The stream then writes the rest once there is room.
  if (rest.length > 0) process.stderr.on('error', () => {}).write(rest);
}
