// A random job's tables as files, and results back as cells.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { parse } from 'csv-parse/sync';

export async function inFolder(work) {
  const folder = mkdtempSync(join(tmpdir(), 'test-mrjoin-'));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export function bytesOf(table, lines = table.lines) {
  const { delimiter, names, lineEnd, byteOrderMark, lastLineOpen, quotesAll } = table;
  const needsQuotes = (cell) => /["\r\n]/.test(cell) || cell.includes(delimiter) || (quotesAll && /[^ ]/.test(cell));
  const spell = (cell) => (delimiter !== '\t' && needsQuotes(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
  const text = [...(names ? [names] : []), ...lines].map((row) => row.map(spell).join(delimiter) + lineEnd).join('');
  const cut = lastLineOpen ? text.slice(0, -lineEnd.length) : text;
  return Buffer.from((byteOrderMark ? '\xef\xbb\xbf' : '') + cut, 'latin1');
}

/** Gives the table's path, or a stream of it. */
export function store(table, folder, name, kept = table.kept) {
  const path = join(folder, kept === 'gz' ? `${name}.gz` : name);
  if (kept === 'stream') return { name: path, stream: inPieces(bytesOf(table)) };
  if (kept !== 'folder') {
    writeFileSync(path, kept === 'gz' ? gzipSync(bytesOf(table)) : bytesOf(table));
    return path;
  }
  mkdirSync(path);
  const half = table.lines.length >> 1;
  writeFileSync(join(path, 'part-0'), bytesOf(table, table.lines.slice(0, half)));
  writeFileSync(join(path, 'part-1'), bytesOf(table, table.lines.slice(half)));
  writeFileSync(join(path, '_SUCCESS'), 'no row');
  return path;
}

async function* inPieces(bytes) {
  for (let at = 0; at < bytes.length; at += 37) yield bytes.subarray(at, at + 37);
}

export function cellsIn(bytes, delimiter) {
  if (delimiter !== '\t')
    return parse(bytes, { delimiter, encoding: 'latin1', record_delimiter: '\n', relax_column_count: true });
  const lines = bytes.toString('latin1').split('\n');
  if (lines.pop() !== '') throw new Error('the last row has no line end');
  return lines.map((line) => line.split('\t'));
}

/** The cells that a row reads back as, once it has been written with this delimiter. */
export const asWritten = (row, delimiter) =>
  delimiter === '\t' ? row.map((cell) => cell.replace(/[\t\n\r]/g, (sign) => JSON.stringify(sign).slice(1, -1))) : row;

export const outputDelimiter = ({ outputFormat }, { delimiter }) =>
  ({ csv: ',', tsv: '\t' })[outputFormat] ?? delimiter;

export const inAnyOrder = (rows) => rows.map((row) => JSON.stringify(row)).sort();
