import { findByte, LF, viewOf } from '../../base/bytes.js';
import type { Block } from '../../formats/blocks.js';
import { type Chunk, RESULT } from '../../operators/outputs.js';
import { Page } from '../../operators/sorted/page.js';
import { RowBag } from '../../operators/sorted/row-bag.js';
import type { Work } from '../run-task.js';
import { heartbeat } from '../task.js';

/** Holds a reducer's whole result back, spilling if need be, and then gives each row of it once. */
export function withoutRepeats(work: Work<Block>, spillBytes: number): Work<Block> {
  const bag = new RowBag(spillBytes, heartbeat);
  const hold = (chunks: Iterable<Chunk>): void => {
    for (const { bytes } of chunks) {
      const view = viewOf(bytes);
      for (let start = 0, end = 0; start < bytes.length; start = end + 1) {
        end = findByte(LF, view, start, bytes.length);
        bag.add(view, start, end);
      }
    }
  };
  return {
    tally: work.tally,
    // biome-ignore lint/correctness/useYield: as a generator it runs in its turn, like the work that it wraps
    *take(block) {
      hold(work.take(block));
    },
    *finish() {
      hold(work.finish());
      work.tally.counts.written = 0;
      const last = new Page();
      const out = new Page();
      for (let index = 0, pageCount = bag.seal(); index < pageCount; index++) {
        const page = bag.pageAt(index);
        out.clear();
        for (let row = 0; row < page.count; row++) {
          if (last.count > 0 && last.compare(0, page, row) === 0) continue;
          last.clear();
          last.addFrom(page, row);
          out.addFrom(page, row);
        }
        work.tally.counts.written += out.count;
        yield { channel: RESULT, bytes: out.lines.take() };
      }
    },
  };
}
