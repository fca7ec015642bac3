// The rounds of --components, on Hadoop and where the names do not fit in memory.
//
// The rounds contract the graph. Each name starts as a vertex whose only member is itself. In a `choose` round, each
// vertex picks the lowest of itself and its neighbours in a random order. In the `rename` round after it, the vertex's
// links and members move to its pick. At most three quarters of the linked vertices are expected to be picked, whatever
// the graph's shape, so the number of rounds grows as the logarithm of the number of names. This is known as randomised
// contraction.
//
// Two things shorten the contraction. Each mapper unites the links that it sees before it sends any. And once the
// linked vertices fit in one task, a `merge` round unites them all there. When no link is left, a `label` round writes
// each vertex's members with the first of them. A small graph goes straight from its first round to `merge and label`.

import { ByteBuffer } from '../../base/byte-buffer.js';
import { findByte, TAB } from '../../base/bytes.js';
import { BATCH_ROWS, Rows } from '../../base/rows.js';
import { PARTITION_SEED } from '../../base/seeds.js';
import type { ComponentRound } from '../../rules/components.js';
import type { ExchangePlan, Method, Operator, Routing, Spool } from '../exchange/exchange.js';
import { Partitioner } from '../exchange/partitioner.js';
import { rowSplitter } from '../exchange/route-rows.js';
import { splitting } from '../exchange/split.js';
import type { SelfJoinJob } from '../job.js';
import { scannerOf } from '../table-scanner.js';
import { scanning } from '../task.js';
import { ComponentJoiner, LINK, MEMBER } from './component-joiner.js';
import { countLinks } from './edge-checks.js';
import { NAME_OVERHEAD, NameSets, NONE } from './name-sets.js';
import { Span } from './span.js';

type Plan = ExchangePlan<Method & { operator: 'components' }, SelfJoinJob>;

export const componentOperator: Operator<Plan> = {
  router(plan, routing) {
    const router = new ComponentRouter(plan, routing);
    return {
      ...scanning(
        (table) => scannerOf(plan.job, table, routing.tally, router.partitioner.kernel),
        (rows) => router.add(rows),
      ),
      flush: () => router.flush(),
    };
  },

  joiner(plan, workspace) {
    const joiner = new ComponentJoiner(plan.job, plan.method.round, workspace.tally);
    // The memory that a round of --components needs grows with a partition's vertices and not with its links or
    // members, so one vertex may have any number of those.
    const joinInMemory = ([spool]: Spool[]) => joiner.join(spool);
    const needOf = ([{ bytes, rows }]: Spool[]): number => bytes + rows * NAME_OVERHEAD;
    const split = rowSplitter(plan, 'hash');
    const join = splitting({ needOf, joinInMemory, split, joinIndivisible: joinInMemory }, plan, workspace);
    return { take: ({ tables }) => join(tables) };
  },
};

/** Sends each record to the partition of its vertex, as a row of its tag, the vertex, a tab and the other text. */
class ComponentRouter {
  readonly partitioner: Partitioner;
  private readonly round: ComponentRound;
  /**
   * The sets of names that this task has united. In the first round, each name's label is its first spelling in byte
   * order.
   */
  private readonly sets: NameSets;
  private readonly vertex = new Span();
  private readonly other = new Span();
  private readonly out = new ByteBuffer();
  private readonly sent = new Rows();

  constructor(
    private readonly plan: Plan,
    private readonly routing: Routing,
  ) {
    this.partitioner = new Partitioner(plan.partitions, routing.runBytes);
    this.round = plan.method.round;
    this.sets = new NameSets(this.round.number);
  }

  add(rows: Rows): void {
    if (this.round.number === 1) this.addEdges(rows);
    else this.addRecords(rows);
    // The sets get only a quarter of the memory, because sending them as records needs room too.
    if (this.sets.bytes > this.plan.memory / 4) this.sendSets();
  }

  flush(): [] {
    this.sendSets();
    this.gather();
    if (!this.partitioner.isEmpty) this.routing.exchange.write(0, this.partitioner.take());
    return [];
  }

  private addEdges({ count, view, starts, ends, keyStarts, keyEnds }: Rows): void {
    let links = 0;
    for (let row = 0; row < count; row++) {
      const keyTab = findByte(TAB, view, keyStarts[row], keyEnds[row]);
      const tab = findByte(TAB, view, starts[row], ends[row]);
      const child = this.addName(view, keyStarts[row], keyTab, starts[row], tab);
      const parent = this.addName(view, keyTab + 1, keyEnds[row], tab + 1, ends[row]);
      if (child === NONE || parent === NONE) continue;
      this.sets.unite(child, parent);
      links++;
    }
    countLinks(this.routing.tally, count, links);
  }

  /** Adds a name to the sets and returns its id, or returns NONE if the name is null. */
  private addName(view: DataView, key: number, keyEnd: number, start: number, end: number): number {
    if (key >= keyEnd) return NONE;
    const id = this.sets.idOf(this.vertex.set(view, key, keyEnd));
    this.sets.offerLabel(id, this.other.set(view, start, end));
    return id;
  }

  private addRecords({ count, view, starts, ends, keyStarts, keyEnds }: Rows): void {
    const { sets, vertex, other } = this;
    const isRenaming = this.round.step === 'rename';
    for (let row = 0; row < count; row++) {
      const tag = view.getUint8(starts[row]);
      vertex.set(view, keyStarts[row], keyEnds[row]);
      other.set(view, starts[row] + 1, ends[row]);
      // Outside a `rename` round, a vertex's choice of a neighbour to merge into is treated as an ordinary link to it.
      if (tag === MEMBER || isRenaming) this.send(tag, vertex, other);
      else sets.unite(sets.idOf(vertex), sets.idOf(other));
    }
  }

  /**
   * Sends a link from each name to the root of its set, and empties the sets. These links connect the same names as the
   * original ones.
   */
  private sendSets(): void {
    const { sets, vertex, other } = this;
    const sendsBothWays = this.round.step === 'choose';
    for (let id = 0; id < sets.size; id++) {
      sets.nameOf(id, vertex);
      if (sets.hasLabel(id)) this.send(MEMBER, vertex, sets.labelOf(id));
      const root = sets.rootOf(id);
      if (root === id) continue;
      this.send(LINK, vertex, sets.nameOf(root, other));
      if (sendsBothWays) this.send(LINK, other, vertex);
    }
    sets.clear();
  }

  private send(tag: number, vertex: Span, other: Span): void {
    const { out, sent, round } = this;
    const start = out.length;
    out.appendByte(tag);
    vertex.appendTo(out, TAB);
    const tab = out.length - 1;
    out.append(other.view, other.start, other.end);
    // Records that must all reach the same task get a single tab as their partition key, which no vertex can have.
    const isForOneTask = round.step === 'merge and label' || (round.step === 'merge' && tag === LINK);
    if (isForOneTask) sent.add(start, out.length, tab, tab + 1);
    else sent.add(start, out.length, start + 1, tab);
    if (sent.count === BATCH_ROWS || out.length >= this.plan.job.tuning.windowBytes) this.gather();
  }

  private gather(): void {
    const { out, sent, partitioner } = this;
    sent.view = out.view;
    partitioner.chooseByHash(sent, PARTITION_SEED, partitioner.partitions);
    partitioner.addRows(sent);
    sent.clear();
    out.length = 0;
    if (partitioner.isFull) this.routing.exchange.write(0, partitioner.take());
  }
}
