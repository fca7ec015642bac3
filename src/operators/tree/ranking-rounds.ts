// The two rounds that --sorted adds to a tree.
//
// A name's rank among its siblings is one more than the number of names in the subtrees of the siblings before it. The
// sum of those ranks on the way to the root is the name's place in the result, so a second series of jumps can find it.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { compareBytes, findByte, LF } from '../../base/bytes.js';
import { FIELD_SEPARATOR } from '../../base/escapes.js';
import { appendBytes, appendWhole, StateReader } from '../aggregate/state-codec.js';
import type { Spool } from '../exchange/exchange.js';
import type { Chunk } from '../outputs.js';
import type { RowBuffer } from '../sorted/row-buffer.js';
import { CHILD, NODE, openLine } from './lines.js';
import { Round } from './rounds.js';

/** The byte that ends a label and a name in a sibling's sort key, so that a prefix sorts before a longer text. */
const TEXT_END = 0;

export class RankingRound extends Round {
  /**
   * Sends each name to its parent with the size of its subtree, so that siblings meet and can be ranked. The roots all
   * meet under an empty key.
   */
  *weigh(lines: Spool): Generator<Chunk> {
    const { names, out } = this;
    for (const rows of this.read(lines)) names.gather(rows, NODE);
    yield* this.eachName((name) => {
      const route = this.lower.read(names.kept.view, names.starts[name], true);
      const { view, top } = route;
      names.writeTotals(out, name);
      openLine(out, view, top, route.isWhole ? top : route.topEnd, CHILD);
      if (this.job.tree.label) out.appendClosed(view, route.path, route.pathEnd, TEXT_END);
      out.appendClosed(view, route.name, route.nameEnd, TEXT_END);
      out.appendByte(FIELD_SEPARATOR);
      appendWhole(out, names.sizes[name]);
      out.appendClosed(view, names.starts[name], names.ends[name], LF);
    });
  }

  /**
   * Gives each name just the link to its parent again, with its rank among its siblings. `children` is the buffer that
   * sorts the siblings.
   */
  *rank(lines: Spool, children: RowBuffer): Generator<Chunk> {
    const { scratch } = this;
    yield* this.eachLine(lines, (tag, rows, row) => {
      if (tag !== CHILD) return this.passOn(rows, row);
      scratch.length = 0;
      appendBytes(scratch, rows.view, rows.keyStarts[row], rows.keyEnds[row]);
      scratch.append(rows.view, rows.starts[row], rows.ends[row]);
      children.add(scratch.view, 0, scratch.length);
    });
    const [reader, parent] = [new StateReader(), new ByteBuffer()];
    let rank = 1;
    for (let index = 0, pages = children.seal(); index < pages; index++) {
      const page = children.pageAt(index);
      const { view } = page;
      reader.view = view;
      for (let row = 0; row < page.count; row++) {
        reader.at = page.start(row);
        const key = reader.bytes();
        if (compareBytes(view, key, reader.at, parent.view, 0, parent.length) !== 0) {
          parent.length = 0;
          parent.append(view, key, reader.at);
          rank = 1;
        }
        reader.at = findByte(FIELD_SEPARATOR, view, reader.at, page.end(row)) + 1;
        const size = reader.whole();
        this.lower.read(view, reader.at, true).rank = rank;
        this.routes.write(this.lower);
        rank += size;
        if (this.outputs.full) yield* this.outputs.drain();
      }
    }
    children.clear();
    yield* this.outputs.drain();
  }
}
