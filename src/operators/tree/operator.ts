// The operator that runs every round of --tree on partitioned rows. rounds.ts says what each round does.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { NULL_KEY, type Rows } from '../../base/rows.js';
import { PARTITION_SEED } from '../../base/seeds.js';
import { Kernel } from '../../kernel/kernel.js';
import type { Tally } from '../../rules/tally.js';
import { type SpoolReader, spoolReader } from '../exchange/entries.js';
import type { ExchangePlan, Method, Operator, Spool, Workspace } from '../exchange/exchange.js';
import { Partitioner } from '../exchange/partitioner.js';
import { routingTask, rowSplitter } from '../exchange/route-rows.js';
import { splitting } from '../exchange/split.js';
import type { TreeJob } from '../job.js';
import type { Chunk } from '../outputs.js';
import { RowBuffer } from '../sorted/row-buffer.js';
import { scannerOf } from '../table-scanner.js';
import { ROUTE, Route } from './lines.js';
import { changedTableError, namedRowScanner } from './named-rows.js';
import { endOf, isRoot, NodeScanner, PARENT, startOf } from './nodes.js';
import { NOTHING_KEPT, PartitionNames } from './partition-names.js';
import { RankingRound } from './ranking-rounds.js';
import { NO_DEPTH, TreeWriter } from './tree-writer.js';

type Plan = ExchangePlan<Method & { operator: 'tree' }, TreeJob>;

/**
 * The last round's two inputs: the table's rows, and the lines from the round before. Every other round has one input.
 */
const [ROWS, LINES] = [0, 1];

export const treeOperator: Operator<Plan> = {
  router({ job, method: { step }, partitions }, { tally, exchange, runBytes }) {
    const partitioner = new Partitioner(partitions, runBytes);
    const { kernel } = partitioner;
    const send = (rows: Rows): void => {
      partitioner.chooseByHash(rows, PARTITION_SEED, partitions);
      partitioner.addRows(rows);
    };
    const scannerFor = (table: number) => {
      if (step === 'link') return new NodeScanner(job, tally, kernel);
      return step === 'join' && table === ROWS ? namedRowScanner(job, kernel) : scannerOf(job, table, tally, kernel);
    };
    return routingTask(
      scannerFor,
      () => partitioner,
      exchange,
      (rows) => {
        send(rows);
        if (step === 'link') send(byParent(rows));
      },
    );
  },

  joiner(plan, workspace) {
    const { job, method, memory } = plan;
    const kernel = Kernel.withOwnHeap();
    const read = spoolReader(kernel, job.tuning.windowBytes);
    if (method.step === 'join') {
      const rows = new RowJoiner(job, read, workspace.tally, kernel);
      return withinMemory(plan, workspace, rows.names, LINES, (tables) => rows.join(tables));
    }
    const { step } = method;
    const round = new RankingRound(job, method, read, workspace.tally);
    if (step !== 'rank') return withinMemory(plan, workspace, round.names, 0, ([lines]) => round[step](lines));
    const children = new RowBuffer(Math.min(job.tuning.spillBytes, memory / 4), { ...workspace, sorts: true });
    return { take: ({ tables: [lines] }) => round.rank(lines, children) };
  },

  streamedTable: ({ method }) => (method.step === 'join' ? ROWS : undefined),
};

/** Drops the roots from a batch of tree nodes, and keys the other nodes by their parents, in place. */
function byParent(nodes: Rows): Rows {
  const { count, view, starts, ends } = nodes;
  nodes.clear();
  for (let row = 0; row < count; row++) {
    const node = starts[row];
    if (!isRoot(view, node)) nodes.add(node, ends[row], startOf(view, node, PARENT), endOf(view, node, PARENT));
  }
  return nodes;
}

/**
 * Returns a joiner that splits a partition until its names fit in memory. A name takes little memory however many lines
 * it has, so a partition of one name needs no special handling.
 */
function withinMemory(
  plan: Plan,
  workspace: Workspace,
  names: PartitionNames,
  buildTable: number,
  join: (tables: Spool[]) => Iterable<Chunk>,
): ReturnType<Operator['joiner']> {
  const needOf = (tables: Spool[]): number => names.needOf(tables[buildTable]);
  const split = rowSplitter(plan, 'hash', [buildTable]);
  const joinAny = splitting({ needOf, split, joinInMemory: join, joinIndivisible: join }, plan, workspace);
  return { take: ({ tables }) => joinAny(tables) };
}

/**
 * Performs the last round of --tree, which writes each of the table's rows with its name's root, depth, path and
 * aggregates.
 */
class RowJoiner {
  readonly names: PartitionNames;
  private readonly writer: TreeWriter;
  private readonly route = new Route();
  private readonly state = new ByteBuffer();

  constructor(
    private readonly job: TreeJob,
    private readonly read: SpoolReader,
    tally: Tally,
    kernel: Kernel,
  ) {
    this.names = new PartitionNames(job);
    this.writer = new TreeWriter(job, tally, kernel);
  }

  *join(tables: Spool[]): Generator<Chunk> {
    const { names, writer } = this;
    for (const lines of this.read(tables[LINES])) names.gather(lines, ROUTE);
    for (const rows of this.read(tables[ROWS])) {
      for (let from = 0, to = 0; from < rows.count; from = to) {
        while (to < rows.count && writer.positions.texts.length < this.job.tuning.chunkBytes) this.locate(rows, to++);
        yield* writer.write(rows, from, to);
      }
    }
    names.clear();
    yield* writer.flush();
  }

  private locate(rows: Rows, row: number): void {
    const { names, state } = this;
    const { positions, aggregates } = this.writer;
    const { texts } = positions;
    positions.depths[row] = NO_DEPTH;
    if (rows.keyStarts[row] === NULL_KEY) return;
    const name = names.numberOf(rows, row);
    if (names.starts[name] === NOTHING_KEPT) throw changedTableError();
    const route = this.route.read(names.kept.view, names.starts[name]);
    positions.depths[row] = route.steps;
    positions.descendants[row] = names.sizes[name] - 1;
    positions.ranks[row] = route.rank;
    positions.rootStarts[row] = texts.length;
    texts.append(route.view, route.top, route.topEnd);
    positions.pathStarts[row] = texts.length;
    texts.append(route.view, route.path, route.pathEnd);
    positions.pathEnds[row] = texts.length;
    state.length = 0;
    names.states.save(name, state);
    aggregates?.add(state.view, 0);
  }
}
