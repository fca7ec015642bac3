// --sorted on one machine: joins one range of keys after another, each in memory and in the order of its keys.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { NULL_KEY, type Rows } from '../../base/rows.js';
import type { Tally } from '../../rules/tally.js';
import type { JoinJob } from '../job.js';
import { Keeper } from '../keep.js';
import { type Chunk, Outputs } from '../outputs.js';
import { KeyJoiner } from './key-joiner.js';
import { KeySorter } from './key-order.js';
import { type KeyRows, NO_SHARE, type RowList } from './key-reducer.js';

/** One table's rows for a key, where they lie. */
class Stretch implements KeyRows, RowList {
  count = 0;
  from = 0;
  view: DataView;

  constructor(
    public rows: Rows,
    public order: Int32Array,
  ) {
    this.view = rows.view;
  }

  start(row: number): number {
    return this.rows.starts[this.order[this.from + row]];
  }

  end(row: number): number {
    return this.rows.ends[this.order[this.from + row]];
  }

  seal(): number {
    return this.count > 0 ? 1 : 0;
  }

  pageAt(): RowList {
    return this;
  }
}

export class RangeJoin {
  private readonly sorter = new KeySorter();
  private readonly stretches: Stretch[];
  private readonly keepers: (Keeper | undefined)[];
  private readonly joiner: KeyJoiner;
  private readonly key = { bytes: new ByteBuffer(), isNull: false, share: NO_SHARE };

  /** `rows` is filled anew for each range. */
  constructor(
    job: JoinJob,
    private readonly rows: Rows,
    private readonly tally: Tally,
  ) {
    this.stretches = job.tables.map(() => new Stretch(rows, this.sorter.order));
    this.keepers = job.tables.map(({ keep }) => keep && new Keeper(keep));
    this.joiner = new KeyJoiner(job, this.stretches, new Outputs(job), tally);
  }

  /** The rows are one table after another, each up to its number in `tableEnds`. Their keys are all null, or none. */
  *join(tableEnds: number[]): Generator<Chunk> {
    const { rows, sorter, joiner, key } = this;
    key.isNull = rows.count > 0 && rows.keyStarts[0] === NULL_KEY;
    if (key.isNull) rows.keyEnds.fill(NULL_KEY);
    sorter.sort(rows);
    for (const stretch of this.stretches) Object.assign(stretch, { order: sorter.order, view: rows.view });
    for (let from = 0; from < rows.count; from = sorter.keyEnds[from]) {
      this.pointAtKey(from, sorter.keyEnds[from], tableEnds);
      yield* joiner.reduce(key);
    }
    yield* joiner.finish();
  }

  private pointAtKey(from: number, to: number, tableEnds: number[]): void {
    const { rows, key, stretches } = this;
    const { order } = this.sorter;
    key.bytes.length = 0;
    if (!key.isNull) key.bytes.append(rows.view, rows.keyStarts[order[from]], rows.keyEnds[order[from]]);
    for (let table = 0, at = from; table < stretches.length; table++) {
      const stretch = stretches[table];
      stretch.from = at;
      while (at < to && order[at] < tableEnds[table]) at++;
      stretch.count = at - stretch.from;
      const keeper = this.keepers[table];
      if (keeper && stretch.count > 1 && !key.isNull) this.keepOne(table, keeper);
    }
  }

  private keepOne(table: number, keeper: Keeper): void {
    const stretch = this.stretches[table];
    let kept = 0;
    for (let row = 0; row < stretch.count; row++) {
      if (keeper.prefers(stretch.view, stretch.start(row), stretch.end(row), row === 0)) kept = row;
    }
    this.tally.counts.dropped[table] += stretch.count - 1;
    stretch.from += kept;
    stretch.count = 1;
  }
}
