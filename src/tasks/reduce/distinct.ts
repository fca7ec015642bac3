// Implements --distinct for a reducer that a user runs directly. The self-join's pairs are written with the keys of
// their two names in front. They are held back and sorted, on disk if need be, so that duplicates lie together and can
// be dropped.
import { findByte, LF, viewOf } from '../../base/bytes.js';
import type { ByteText } from '../../base/text.js';
import type { Block } from '../../formats/blocks.js';
import { INNER } from '../../formats/format.js';
import { KEY_END } from '../../operators/graph/route-joiner.js';
import type { SelfJoinJob } from '../../operators/job.js';
import { type Chunk, Outputs } from '../../operators/outputs.js';
import { RowBuffer } from '../../operators/sorted/row-buffer.js';
import type { Task } from '../../operators/task.js';
import type { Tally } from '../../rules/tally.js';
import { heartbeat } from '../hadoop-env.js';
import { LineReducer } from './line-reducer.js';

export function distinctReducer(job: SelfJoinJob): Task<Block> & { tally: Tally } {
  const reducer = new LineReducer({ ...job, ancestry: { goal: 'depth', steps: 2 }, outputs: [INNER] });
  const { tally } = reducer;
  const routes = new RowBuffer(job.tuning.spillBytes, { sorts: true, heartbeat });
  const hold = (chunks: Iterable<Chunk>): void => {
    for (const { bytes } of chunks) {
      const view = viewOf(bytes);
      for (let start = 0, end = 0; start < bytes.length; start = end + 1) {
        end = findByte(LF, view, start, bytes.length);
        routes.add(view, start, end);
      }
    }
  };
  return {
    tally,
    take: (block) => hold(reducer.take(block)),
    *flush() {
      hold(reducer.flush());
      tally.counts.written = 0;
      const outputs = new Outputs(job, tally);
      for (const { child, ancestor } of pairsOf(routes)) {
        outputs.result.appendText(`${child}\t${ancestor}\n`);
        tally.counts.written++;
        if (outputs.full) yield* outputs.drain();
      }
      yield* outputs.drain();
    },
  };
}

interface Pair {
  keys: ByteText;
  child: ByteText;
  ancestor: ByteText;
}

/** Yields each distinct pair of keys once. If a name has several spellings, the first in byte order is used. */
function* pairsOf(routes: RowBuffer): Generator<Pair> {
  let pair: Pair | undefined;
  for (let index = 0, pageCount = routes.seal(); index < pageCount; index++) {
    const { lines } = routes.pageAt(index);
    for (const line of lines.bytes.toString('latin1', 0, lines.length - 1).split('\n')) {
      const [keys, names] = line.split(KEY_END);
      const [child, ancestor] = names.split('\t');
      if (pair?.keys !== keys) {
        if (pair) yield pair;
        pair = { keys, child, ancestor };
      } else if (ancestor < pair.ancestor) pair.ancestor = ancestor;
      if (child < pair.child) pair.child = child;
    }
  }
  if (pair) yield pair;
}
