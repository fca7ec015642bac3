import { sameBytes, viewOf } from '../../base/bytes.js';
import { NULL_KEY, Rows } from '../../base/rows.js';
import { Partitioner } from '../../operators/hash/partitioner.js';
import type { JoinJob } from '../../operators/job.js';
import { type Chunk, RESULT } from '../../operators/outputs.js';
import { keepsLoneRows } from '../../rules/join-types.js';
import type { Tally } from '../../rules/tally.js';
import type { ShuffleHints } from '../map/tagger.js';
import { BlockEncoder, type BlockShuffle, blocksIn, type EntryBlock } from './block-format.js';

/** A mapper gathers at most this many of `Tuning.blockBytes` before it writes a block for each partition. */
const MOST_GATHERED = 16;

interface HotKey {
  key: DataView;
  /** Its rows in the current batch. */
  rows: Rows;
  gathered: Partitioner;
  firstPartition: number;
  blocksWritten: number;
}

/** A mapper's half of the block shuffle. Each chunk that it gives is one record. */
export class BlockWriter {
  private readonly encoder: BlockEncoder;
  private readonly partitioner: Partitioner;
  private readonly hotKeys: HotKey[];
  private readonly shares: number;
  private readonly kept = new Rows();
  private readonly blockBytes: number;
  private readonly gatheredBytes: number;
  /** Whose rows are being gathered. */
  private table = 0;

  constructor(
    private readonly job: JoinJob,
    private readonly shuffle: BlockShuffle,
    private readonly mapper: number,
    private readonly tally: Tally,
    private readonly hints: ShuffleHints = {},
  ) {
    const { partitions, probe } = shuffle;
    this.encoder = new BlockEncoder(probe, mapper);
    this.partitioner = new Partitioner(partitions);
    this.blockBytes = job.tuning.windowBytes;
    this.gatheredBytes = Math.min(partitions * this.blockBytes, MOST_GATHERED * job.tuning.blockBytes);
    this.shares = hints.spread?.shares ?? 0;
    this.hotKeys = (hints.spread?.keys ?? []).map((key, index) => ({
      key: viewOf(Buffer.from(key, 'latin1')),
      rows: new Rows(),
      gathered: new Partitioner(1),
      firstPartition: partitions + index * this.shares,
      blocksWritten: 0,
    }));
  }

  *emit(table: number, rows: Rows): Generator<Chunk> {
    if (table !== this.table) yield* this.finish();
    this.table = table;
    this.tally.read(table, rows);
    const isPlain = rows.nullKeys === 0 && this.hints.filter?.table !== table && this.hotKeys.length === 0;
    this.partitioner.add(isPlain ? rows : this.sift(rows));
    if (this.partitioner.size >= this.gatheredBytes) yield* this.writePartitions();
    for (const hot of this.hotKeys) {
      hot.gathered.add(hot.rows);
      if (hot.gathered.size >= this.blockBytes) yield* this.writeShare(hot);
    }
  }

  /** Rows wait for their blocks to fill. */
  flush(): Chunk[] {
    return [];
  }

  *finish(): Generator<Chunk> {
    yield* this.writePartitions();
    for (const hot of this.hotKeys) if (hot.gathered.size > 0) yield* this.writeShare(hot);
  }

  /** Drops the rows that no reducer needs, sets those of hot keys apart, and returns the rest. */
  private sift({ count, view, starts, ends, keyStarts, keyEnds }: Rows): Rows {
    const { job, table, kept, hotKeys, tally } = this;
    const sendsNulls = keepsLoneRows(job.type, table) || job.tables[table].saveUnmatched;
    const bloom = this.hints.filter?.table === table ? this.hints.filter.bloom : undefined;
    kept.clear().view = view;
    for (const { rows } of hotKeys) rows.clear().view = view;
    for (let row = 0; row < count; row++) {
      const start = keyStarts[row];
      const end = keyEnds[row];
      if (start === NULL_KEY) {
        if (sendsNulls) kept.add(starts[row], ends[row], start, end);
      } else if (bloom === undefined || bloom.mayHave(view, start, end)) {
        this.batchFor(view, start, end - start).add(starts[row], ends[row], start, end);
      } else {
        tally.counts.sides[table].unmatched++;
        tally.unmatchedSample(table)?.offer(view, start, end);
      }
    }
    return kept;
  }

  private batchFor(view: DataView, start: number, length: number): Rows {
    for (const { key, rows } of this.hotKeys) {
      if (key.byteLength === length && sameBytes(key, 0, view, start, length)) return rows;
    }
    return this.kept;
  }

  private *writePartitions(): Generator<Chunk> {
    for (const [partition, block] of blocksIn(this.partitioner)) yield this.record(partition, block);
  }

  /** The probe side's blocks go round the shares, and each of the other side's goes to them all. */
  private *writeShare(hot: HotKey): Generator<Chunk> {
    const [[, block]] = blocksIn(hot.gathered);
    if (this.table === this.shuffle.probe) {
      yield this.record(hot.firstPartition + ((this.mapper + hot.blocksWritten++) % this.shares), block);
    } else {
      for (let share = 0; share < this.shares; share++) yield this.record(hot.firstPartition + share, block);
    }
  }

  private record(partition: number, block: EntryBlock): Chunk {
    return { channel: RESULT, bytes: this.encoder.encode(partition, this.table, block) };
  }
}
