import { closeSync, openSync, writeFileSync } from 'node:fs';

const BATCH_CHARACTERS = 2 ** 16;

export function writeLines(path: string, ...sources: Iterable<string>[]): void {
  const file = openSync(path, 'w');
  let batch = '';
  for (const lines of sources) {
    for (const line of lines) {
      batch += `${line}\n`;
      if (batch.length >= BATCH_CHARACTERS) {
        writeFileSync(file, batch);
        batch = '';
      }
    }
  }
  writeFileSync(file, batch);
  closeSync(file);
}
