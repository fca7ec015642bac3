// Works out a tree in rounds of the exchange, for a table whose names do not fit in memory, and on Hadoop.
//
// The method is pointer jumping. The `link` round checks each name's rows, and gives it a route of one step, to its
// parent. In each `jump` round, a route is extended by the route of the ancestor at which it ends, so its length
// doubles until it reaches the root. A tree of depth D therefore takes about log2 D jumps, and each name has one route
// at any time.
//
// Totals, which are counts of names and states of aggregates, travel along the same routes. Before the jump in which
// routes have 2^k steps, a name's totals cover the names that are fewer than 2^k steps below it. Each name sends them
// to the end of its route, so that afterwards they cover twice as many steps, and no name is counted twice.
//
// Under --sorted, the rounds of `ranking-rounds.ts` follow, and the jumps are made again. Last, `join` writes the rows.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { compareBytes, LF, textAt } from '../../base/bytes.js';
import type { Rows } from '../../base/rows.js';
import { appendKey } from '../../formats/inner/format.js';
import type { Tally } from '../../rules/tally.js';
import type { SpoolReader } from '../exchange/entries.js';
import type { Spool } from '../exchange/exchange.js';
import type { TreeJob } from '../job.js';
import { type Chunk, Outputs } from '../outputs.js';
import { twoParentsError } from './faults.js';
import { NODE, openLine, REQUEST, ROUTE, Route, RouteWriter, TOTAL } from './lines.js';
import { appendMissingParent, compareTexts, NAME, PARENT, STATE, spellsTopFirst, startOf, textOf } from './nodes.js';
import { NOTHING_KEPT, PartitionNames } from './partition-names.js';
import type { TreeRound } from './tree.js';

/**
 * The values of `PartitionNames.marks`: the name has a row of its own, or it was asked to extend another name's way to
 * the root in this round of pointer jumping.
 */
const [HAS_ROW, WAS_ASKED] = [1, 2];

/** Performs the rounds of --tree. Each public method takes one partition, and writes the lines for the next round. */
export class Round {
  readonly names: PartitionNames;
  protected readonly outputs: Outputs;
  protected readonly out: ByteBuffer;
  protected readonly routes: RouteWriter;
  protected readonly lower = new Route();
  private readonly upper = new Route();
  protected readonly scratch = new ByteBuffer();

  constructor(
    protected readonly job: TreeJob,
    private readonly round: TreeRound,
    protected readonly read: SpoolReader,
    private readonly tally: Tally,
  ) {
    this.names = new PartitionNames(job);
    this.outputs = new Outputs(job, tally);
    this.out = this.outputs.result;
    this.routes = new RouteWriter(job, round, this.out, tally.counts);
  }

  /**
   * Checks each name's rows, and gives the name the first step of its way to the root. The input has each row's node
   * twice: keyed by its name, and keyed by its parent.
   */
  *link(nodes: Spool): Generator<Chunk> {
    const { names, out, scratch } = this;
    const { graph } = this.tally.counts;
    for (const rows of this.read(nodes)) for (let row = 0; row < rows.count; row++) this.addNode(rows, row);
    yield* this.eachName((name) => {
      const route = this.lower.ofNode(names.kept.view, names.starts[name]);
      if (names.marks[name] === HAS_ROW) graph[route.isWhole ? 'roots' : 'edges']++;
      else {
        graph.parentsWithNoRow++;
        this.tally.unmatchedSample(0)?.offer(route.view, route.top, route.topEnd);
        scratch.length = 0;
        appendMissingParent(route.view, names.starts[name], scratch);
        route.ofNode(scratch.view, 0);
      }
      graph.names++;
      names.sizes[name] = 1;
      names.writeTotals(out, name);
      this.routes.write(route);
      if (!this.job.tree.isSorted) return;
      names.openLine(out, name, NODE);
      route.append(out);
      out.appendByte(LF);
    });
  }

  /**
   * Stores the tree node of each name's first row. Until the name's own row comes, it stores instead the node of the
   * child that spells the name first in byte order.
   */
  private addNode(rows: Rows, row: number): void {
    const { names } = this;
    const { view } = rows;
    const node = rows.starts[row];
    const name = names.numberOf(rows, row);
    const kept = names.starts[name];
    const hasRow = names.marks[name] === HAS_ROW;
    if (rows.keyStarts[row] !== startOf(view, node, NAME)) {
      if (!hasRow && (kept === NOTHING_KEPT || spellsTopFirst(view, node, names.kept.view, kept)))
        names.keep(name, view, node, rows.ends[row]);
      return;
    }
    names.states.merge(name, view, startOf(view, node, STATE));
    names.marks[name] = HAS_ROW;
    if (!hasRow) names.keep(name, view, node, rows.ends[row]);
    else if (compareTexts(view, node, PARENT, names.kept.view, kept, PARENT) === 0)
      this.tally.counts.tree.repeatedRows++;
    else throw twoParentsError(textOf(view, node, NAME), this.job);
  }

  *jump(lines: Spool): Generator<Chunk> {
    const { names, out, lower, upper } = this;
    const { rollsUp, isTrial } = this.round;
    for (const rows of this.read(lines)) names.gather(rows, ROUTE);
    yield* this.eachLine(lines, (tag, rows, row) => {
      if (tag === NODE && !isTrial) this.passOn(rows, row);
      if (tag !== REQUEST) return;
      const name = names.numberOf(rows, row);
      names.marks[name] = WAS_ASKED;
      this.routes.write(
        lower.read(rows.view, rows.starts[row] + 1, true),
        upper.read(names.kept.view, names.starts[name]),
      );
    });
    this.countAsked();
    yield* this.eachName((name) => {
      const { view, isWhole, top, topEnd } = upper.read(names.kept.view, names.starts[name]);
      if (isWhole) {
        names.openLine(out, name, ROUTE);
        out.appendClosed(view, names.starts[name], names.ends[name], LF);
      }
      if (!isTrial) names.writeTotals(out, name);
      if (isWhole || !rollsUp) return;
      openLine(out, view, top, topEnd, TOTAL);
      names.appendTotals(out, name);
    });
  }

  /**
   * Counts the names at which some other name's unfinished chain of ancestors ended in this round of pointer jumping.
   * If the previous round counted equally many, those names are the members of cycles.
   */
  private countAsked(): void {
    const { names, tally } = this;
    const { keys, starts, count } = names.keys;
    const { view } = keys;
    let first = -1;
    for (let name = 0; name < count; name++) {
      if (names.marks[name] !== WAS_ASKED) continue;
      // The error names only the cycle's first name in byte order, so the others are counted without making a string.
      if (first >= 0) tally.counts.cycleMembers++;
      if (first < 0 || compareBytes(view, starts[name], starts[name + 1], view, starts[first], starts[first + 1]) < 0)
        first = name;
    }
    if (first >= 0) tally.ownAncestor(textAt(view, starts[first], starts[first + 1]));
  }

  protected passOn(rows: Rows, row: number): void {
    appendKey(rows, row, this.out);
    this.out.appendClosed(rows.view, rows.starts[row], rows.ends[row], LF);
  }

  protected *eachLine(lines: Spool, visit: (tag: number, rows: Rows, row: number) => void): Generator<Chunk> {
    for (const rows of this.read(lines)) {
      for (let row = 0; row < rows.count; row++) {
        visit(rows.view.getUint8(rows.starts[row]), rows, row);
        if (this.outputs.full) yield* this.outputs.drain();
      }
    }
  }

  /** Visits the names of the partition, and then forgets them. */
  protected *eachName(visit: (name: number) => void): Generator<Chunk> {
    for (let name = 0; name < this.names.keys.count; name++) {
      visit(name);
      if (this.outputs.full) yield* this.outputs.drain();
    }
    this.names.clear();
    yield* this.outputs.drain();
  }
}
