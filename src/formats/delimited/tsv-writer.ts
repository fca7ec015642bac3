// Writes rows of TSV, in which a cell's tabs and line breaks are written as \t, \n and \r.
//
// Those pairs can be read back only if no cell has a backslash of its own before one of the three letters. So they
// travel as escapes until they are written, and the writer notes which of the two kinds it has seen.
import { rowUnescaper } from '../../base/escapes.js';
import type { WrittenEscapes } from '../../rules/counts.js';

const LETTERS = ['t', 'n', 'r'];

const holdsBefore = (rows: Buffer, sign: string): boolean =>
  rows.includes(sign.charCodeAt(0)) && LETTERS.some((letter) => rows.includes(sign + letter));

export function tsvWriter(seen: WrittenEscapes): (rows: Buffer) => Buffer {
  const unescaped = rowUnescaper();
  return (rows) => {
    seen.breaks ||= Number(holdsBefore(rows, '\x10'));
    seen.lookAlikes ||= Number(holdsBefore(rows, '\\'));
    seen.backslashes ||= Number(rows.includes(0x5c) && /\\(?!N)/.test(rows.toString('latin1')));
    return unescaped(rows);
  };
}

/** Returns a writer that doubles every backslash, except in a cell that is just \N, the null of MySQL and Postgres. */
export function backslashWriter(): (rows: Buffer) => Buffer {
  const unescaped = rowUnescaper();
  const doubled = (rows: Buffer): Buffer =>
    Buffer.from(rows.toString('latin1').replace(/(?<=[^\t\n])\\|\\(?!N[\t\n])/g, '\\\\'), 'latin1');
  return (rows) => unescaped(rows.includes(0x5c) ? doubled(rows) : rows);
}
