// A random job's tables as files.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';

export async function inFolder(work) {
  const folder = mkdtempSync(join(tmpdir(), 'test-mrjoin-'));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export function bytesOf(table, lines = table.lines) {
  const { dialect, header, lineEnd, byteOrderMark, lastLineOpen, padsQuotes } = table;
  const separator = dialect.delimiter === ' ' && table.quotesAll ? '   ' : dialect.delimiter;
  const rows = lines.map((row) => row.map(({ raw }) => (padsQuotes && raw.startsWith('"') ? `  ${raw} ` : raw)));
  const end = (dialect.ending === '.tbl' ? '|' : '') + lineEnd;
  const text = [...(header ? [table.names] : []), ...rows].map((row) => row.join(separator) + end).join('');
  const cut = lastLineOpen ? text.slice(0, -lineEnd.length) : text;
  return Buffer.from((byteOrderMark ? '\xef\xbb\xbf' : '') + cut, 'latin1');
}

/** Gives the table's path, or a stream of it that can be read again. */
export function store(table, folder, name, kept = table.kept) {
  const { ending = '' } = table.dialect;
  const path = join(folder, `${name}${ending}${kept === 'gz' ? '.gz' : ''}`);
  if (kept === 'stream') return { name: path, stream: { [Symbol.asyncIterator]: () => inPieces(bytesOf(table)) } };
  if (kept !== 'folder') {
    writeFileSync(path, kept === 'gz' ? gzipSync(bytesOf(table)) : bytesOf(table));
    return path;
  }
  mkdirSync(path);
  writeFileSync(join(path, `part-0${ending}`), bytesOf(table, table.lines.slice(0, table.firstPart)));
  writeFileSync(join(path, `part-1${ending}`), bytesOf(table, table.lines.slice(table.firstPart)));
  writeFileSync(join(path, '_SUCCESS'), 'no row');
  return path;
}

async function* inPieces(bytes) {
  for (let at = 0; at < bytes.length; at += 37) yield bytes.subarray(at, at + 37);
}
