// Turns a block of any dialect into the job's inner form: lines of tab-separated cells. Line numbers do not change.
import type { ByteBuffer } from '../../base/byte-buffer.js';
import { SPACE, TAB } from '../../base/bytes.js';
import { JoinError } from '../../base/errors.js';
import { ESCAPE } from '../../base/escapes.js';
import { appendCsvRows } from './csv.js';
import { type Dialect, isCsv } from './dialect.js';
import { isLineEnd } from './record-ends.js';

export function toInnerForm(
  block: Buffer,
  { delimiter, inner }: Dialect,
  escaped: boolean,
  scratch: ByteBuffer,
): Buffer {
  if (inner) return block;
  if (isCsv(delimiter)) {
    appendCsvRows(block.toString('latin1'), delimiter, scratch);
    return scratch.take();
  }
  const mustEscape = escaped && block.includes(ESCAPE);
  const bytes = mustEscape ? Buffer.from(block.toString('latin1').replaceAll('\x10', '\x100'), 'latin1') : block;
  return delimiter === ' ' ? blanksToTabs(bytes, scratch) : bytes;
}

function blanksToTabs(bytes: Buffer, out: ByteBuffer): Buffer {
  const tab = bytes.indexOf(TAB);
  if (tab >= 0) {
    throw new JoinError(
      'BAD_ROW',
      'this row holds a tab, but the rows before it are separated by spaces',
      'Use one separator throughout. Names that hold spaces need tabs.',
      { line: bytes.toString('latin1', 0, tab).split(/\r\n?|\n/).length },
    );
  }
  out.reserve(bytes.length);
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    const startsRun = at > 0 && bytes[at - 1] !== SPACE && !isLineEnd(bytes[at - 1]);
    if (byte !== SPACE) out.bytes[out.length++] = byte;
    else if (startsRun) out.bytes[out.length++] = TAB;
  }
  return out.take();
}
