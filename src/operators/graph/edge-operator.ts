// Routes each edge of a self-join to two partitions, its child's and its parent's, so that all of a name's edges meet
// in one. The joiner here writes the grandparents through each name. The walk of a graph reads the same partitions
// itself.

import { ByteBuffer } from '../../base/byte-buffer.js';
import { compareBytes, findByte, TAB, textAt, viewOf } from '../../base/bytes.js';
import { Rows } from '../../base/rows.js';
import { FIRST_OVERFLOW_SEED, PARTITION_SEED } from '../../base/seeds.js';
import { ROW_COUNT } from '../../kernel/area.js';
import { BY_CHILD, BY_PARENT, ENTRY_KEY, FLAG_BITS, SPELLED } from '../../kernel/edges.js';
import { roundOf } from '../../rules/rounds.js';
import type { ExchangePlan, Method, Operator, Spool } from '../exchange/exchange.js';
import { Partitioner, partitionOfKey } from '../exchange/partitioner.js';
import { routingTask } from '../exchange/route-rows.js';
import type { SplittableJoin } from '../exchange/split.js';
import { MOST_PARTS, splitting } from '../exchange/split.js';
import type { SelfJoinJob } from '../job.js';
import { Outputs } from '../outputs.js';
import { KeyGroup } from '../sorted/key-group.js';
import { scannerOf } from '../table-scanner.js';
import { countLinks } from './edge-checks.js';
import { EdgeLists } from './edge-lists.js';
import { gatherEnds } from './end-numberer.js';
import { Entry } from './entry.js';
import { Grandparents } from './grandparents.js';
import { bytesOfPairs, PairWriter, usualPairs } from './pair-writer.js';
import { RouteJoiner } from './route-joiner.js';
import { ROUTE_TAGS } from './route-rows.js';
import { appendText, textEnd, textStart } from './texts.js';

type Plan = ExchangePlan<Method & { operator: 'edges' }, SelfJoinJob>;

export const edgeOperator: Operator<Plan> = {
  /**
   * Returns the task that sends edges to partitions. Rows are numbered from a shared counter, in whatever order the
   * threads reach it, and no result depends on that order.
   */
  router({ job, method: { rowCounter }, partitions }, { tally, exchange, runBytes }) {
    const partitioner = new Partitioner(partitions, runBytes);
    const { kernel } = partitioner;
    // --components needs to number only the names and not the edges, so an edge's two names go to their partitions
    // separately.
    const isUndirected = job.ancestry.goal === 'components';
    const [inKernel, gather] = isUndirected
      ? [kernel.wasm.gatherEnds, gatherEnds]
      : [kernel.wasm.gatherEdges, gatherEdge];
    const route = (rows: Rows): void => {
      const { count } = rows;
      const firstRow = rowCounter ? Atomics.add(rowCounter, 0, count) : 0;
      kernel.results[ROW_COUNT / 4] = 0;
      let row = partitioner.gatherInKernel(rows, 2, (...room) => inKernel(...room, firstRow, partitions));
      let edges = kernel.results[ROW_COUNT / 4];
      for (; row < count; row++) if (gather(rows, row, firstRow + row, partitioner)) edges++;
      if (isUndirected) countLinks(tally, count, edges);
      else tally.read(0, { count, nullKeys: count - edges });
    };
    return routingTask(
      (table) => scannerOf(job, table, tally, kernel),
      () => partitioner,
      exchange,
      route,
    );
  },

  joiner(plan, workspace) {
    const { job, memory } = plan;
    const { tally } = workspace;
    const lists = new EdgeLists(memory, bytesOfPairs(usualPairs(job)), job, tally);
    const grandparents = new Grandparents(lists, new PairWriter(job, lists, lists.spare, usualPairs(job), tally));
    const round = roundOf(job.ancestry, 1);
    const oneName = new KeyGroup(
      plan,
      workspace,
      (buffers) => new RouteJoiner(job, round, buffers, new Outputs(job, tally), tally),
    );
    const block = new ByteBuffer();
    let partitioner: Partitioner | undefined;

    function* entriesOf(spool: Spool): Generator<Entry> {
      for (const { bytes } of spool.blocks(block, job.tuning.windowBytes)) {
        const entry = new Entry(viewOf(bytes));
        for (let at = 0; at < bytes.length; at = entry.end) yield entry.read(at);
      }
    }

    const splittable: SplittableJoin = {
      needOf: ([spool]) => EdgeLists.bytesFor(spool),
      joinInMemory([spool]) {
        lists.link(spool);
        return grandparents.write();
      },
      // When a partition is split, the name of its first edge gets a part to itself, so that every split makes progress
      // even if hashes collide.
      split([spool], parts, depth, into) {
        partitioner ??= new Partitioner(MOST_PARTS + 1, 2 * job.tuning.blockBytes);
        partitioner.partitions = parts + 1;
        let first: DataView | undefined;
        for (const { view, start, end, name } of entriesOf(spool)) {
          const [from, to] = [textStart(view, name), textEnd(view, name)];
          first ??= viewOf(Buffer.from(textAt(view, from, to), 'latin1'));
          const isFirst = compareBytes(view, from, to, first, 0, first.byteLength) === 0;
          const part = isFirst ? 0 : 1 + partitionOfKey(view, from, to, FIRST_OVERFLOW_SEED + depth, parts);
          partitioner.addItem(part, partitioner.entries.length, end - start);
          partitioner.entries.append(view, start, end);
          if (partitioner.isFull) into.write(0, partitioner.take());
        }
        into.write(0, partitioner.take());
        return (_, number) => number === 0;
      },
      *joinIndivisible([spool]) {
        const [text, route] = [new ByteBuffer(), new Rows()];
        for (const entry of entriesOf(spool)) oneName.add(0, asRoute(entry, text, route), 0);
        yield* oneName.reduce();
        yield* oneName.reducer.finish();
      },
    };
    const join = splitting(splittable, plan, workspace);
    return { take: ({ tables }) => join(tables) };
  },
};

/**
 * Routes one row to the partitions of its child and its parent, as the kernel's `gatherEdges` does. Returns whether the
 * row has both names.
 */
function gatherEdge(rows: Rows, row: number, number: number, partitioner: Partitioner): boolean {
  const { view } = rows;
  const { entries: out, partitions } = partitioner;
  const [start, end, key, keyEnd] = [rows.starts[row], rows.ends[row], rows.keyStarts[row], rows.keyEnds[row]];
  const tab = findByte(TAB, view, key, keyEnd);
  if (tab === key) return false;
  const parent = Math.min(tab + 1, keyEnd);
  const isEdge = parent < keyEnd;
  const isSpelled = isEdge && compareBytes(view, start, end, view, key, keyEnd) !== 0;
  const entry = out.length;
  out.reserve(ENTRY_KEY);
  out.view.setInt32(entry, (number << FLAG_BITS) | (isSpelled ? SPELLED : 0), true);
  out.length += ENTRY_KEY;
  appendText(out, view, key, tab);
  appendText(out, view, parent, keyEnd);
  if (isSpelled) {
    const ownTab = findByte(TAB, view, start, end);
    appendText(out, view, start, ownTab);
    appendText(out, view, ownTab + 1, end);
  }
  const send = (from: number, to: number, side: number) =>
    partitioner.addItem(partitionOfKey(view, from, to, PARTITION_SEED, partitions), entry, out.length - entry, side);
  if (isEdge) send(parent, keyEnd, BY_PARENT);
  send(key, tab, BY_CHILD);
  return isEdge;
}

/** Converts an edge's entry into a batch of one path, in the form that `RouteRows` sends. */
function asRoute(entry: Entry, text: ByteBuffer, route: Rows): Rows {
  const { view, side } = entry;
  const append = (own: number): void => text.appendClosed(view, textStart(view, own), textEnd(view, own), TAB);
  text.length = 0;
  append(entry.name);
  const start = text.length;
  text.appendText(`${ROUTE_TAGS[side]}\t`);
  append(side === BY_CHILD ? entry.parentKey : entry.childKey);
  text.appendNumber(entry.isRoot ? 0 : 1, TAB);
  append(entry.child);
  append(entry.parent);
  route.clear().add(start, text.length - 1, 0, start - 1);
  route.view = text.view;
  return route;
}
