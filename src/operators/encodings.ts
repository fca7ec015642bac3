// Notes whether a table is UTF-8. Keys are compared as bytes, so a word in one encoding does not match itself in
// another, and the report refuses a join in which that could happen.
//
// A block of text is checked whole, unless its scanner finds nothing but ASCII, and its keys are looked at only if it
// is not UTF-8. The blocks of a typed format are not text, so its keys are looked at until one of them shows the
// encoding.
import { isAscii, isUtf8 } from 'node:buffer';
import type { Rows } from '../base/rows.js';
import type { Block } from '../formats/blocks.js';
import type { Scanner } from '../formats/format.js';
import type { Findings } from '../rules/counts.js';
import type { Job } from './job.js';
import { mapBatches } from './map-batches.js';

export function withEncodingNoted(scanner: Scanner, job: Job, table: number, findings: Findings): Scanner {
  const isText = job.tables.map(({ format }) => format.name === 'delimited' || format.name === 'inner');
  if (job.tables.length === 1 || !isText.includes(true)) return scanner;

  if (!isText[table]) {
    return mapBatches(scanner, (rows) => {
      if (findings.utf8Blocks + findings.otherBlocks > 0) return rows;
      const [key] = keysBeyondAscii(rows);
      if (key && isUtf8(key)) findings.utf8Blocks++;
      else if (key) findings.otherBlocks++;
      return rows;
    });
  }

  let unchecked: Block | undefined;
  let isForeign = false;
  const check = (): void => {
    if (!unchecked || unchecked.isAsciiSoFar) return;
    const isPlain = findings.utf8Blocks === 0 && isAscii(unchecked.bytes);
    isForeign = !isPlain && !isUtf8(unchecked.bytes);
    if (!isPlain) findings[isForeign ? 'otherBlocks' : 'utf8Blocks']++;
    unchecked = undefined;
  };
  const countForeignKeys = (rows: Rows): Rows => {
    check();
    if (!isForeign || findings.foreignKeys > 0) return rows;
    for (const key of keysBeyondAscii(rows)) if (!isUtf8(key)) findings.foreignKeys++;
    return rows;
  };
  return mapBatches(scanner, countForeignKeys, {
    start(block) {
      unchecked = block;
      isForeign = false;
    },
    end() {
      check();
      unchecked = undefined;
    },
  });
}

function* keysBeyondAscii(rows: Rows): Generator<Uint8Array> {
  const { view, keyStarts, keyEnds, count } = rows;
  for (let row = nextBeyondAscii(rows, 0); row < count; row = nextBeyondAscii(rows, row + 1)) {
    yield new Uint8Array(view.buffer, view.byteOffset + keyStarts[row], keyEnds[row] - keyStarts[row]);
  }
}

function nextBeyondAscii({ view, keyStarts, keyEnds, count }: Rows, from: number): number {
  for (let row = from; row < count; row++) {
    // A null key has the start -1, and no bytes to check.
    for (let at = keyStarts[row], end = at < 0 ? at : keyEnds[row]; at < end; at++) {
      if (view.getInt8(at) < 0) return row;
    }
  }
  return count;
}
