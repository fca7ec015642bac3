import { ByteBuffer } from '../../base/byte-buffer.js';
import { LF, SLACK, sameBytes, viewOf } from '../../base/bytes.js';
import { NULL_KEY, type Rows } from '../../base/rows.js';
import { OUTPUT_LENGTH, WRITE_PROGRAM } from '../../kernel/area.js';
import type { Kernel } from '../../kernel/kernel.js';
import { ProgramWriter } from '../../kernel/program-writer.js';
import { CODES, TAG, TAGGING_HEADER_BYTES } from '../../kernel/wire.js';
import type { BloomFilter } from '../../operators/hash/bloom-filter.js';
import type { JoinJob } from '../../operators/job.js';
import { type Chunk, RESULT } from '../../operators/outputs.js';
import { ORDINAL_DIGITS } from '../../operators/row-writer.js';
import { NO_SHARE } from '../../operators/sorted/key-reducer.js';
import { keepsLoneRows } from '../../rules/join-types.js';
import { KeySample } from '../../rules/key-sample.js';
import type { Tally } from '../../rules/tally.js';
import type { Spread } from '../task-spec.js';
import { appendKey, appendNullKey, BYTE_CODES, MOST_SHARES, shareOf, tableTag } from '../wire.js';

export interface ShuffleHints {
  filter?: { table: number; bloom: BloomFilter };
  spread?: Spread;
}

interface HotKey {
  key: DataView;
  rowsSeen: number;
}

/** Writes a join's rows as wire lines. */
export class Tagger {
  private readonly out: ByteBuffer;
  /** For each table, unless its rows need more than a tag. */
  private readonly programs: (Int32Array | undefined)[];
  private readonly tags: string[];
  /** Each hot key's rows go round the shares by a count of its own, as row numbers may fall in a pattern. */
  private readonly hotKeys: HotKey[];
  private readonly rowsSeen: number[];
  /** A row that the Bloom filter rejects still goes to the reducer if the report may want its key as an example. */
  private readonly examples = new KeySample();
  /** Rows of the batch that end here or before can be copied the faster way. */
  private readsAhead = 0;

  constructor(
    private readonly job: JoinJob,
    private readonly tally: Tally,
    private readonly hints: ShuffleHints = {},
    readonly kernel?: Kernel,
  ) {
    this.out = kernel?.output ?? new ByteBuffer();
    this.tags = job.tables.map(({ key }, table) => `${tableTag(table, key)}\t`);
    this.hotKeys = hints.spread?.keys.map((key) => ({ key: viewOf(Buffer.from(key, 'latin1')), rowsSeen: 0 })) ?? [];
    this.rowsSeen = job.tables.map(() => 0);
    this.programs = this.tags.map((tag, table) => {
      if (!kernel || job.numbered || hints.spread || hints.filter?.table === table) return undefined;
      const writer = new ProgramWriter(kernel.address + WRITE_PROGRAM, TAGGING_HEADER_BYTES);
      return writer
        .set(TAG, writer.text(tag))
        .set(CODES, writer.list([...BYTE_CODES]))
        .finish();
    });
  }

  emit(table: number, rows: Rows): Iterable<Chunk> {
    this.tally.read(table, rows);
    this.readsAhead = rows.view.byteLength - SLACK;
    this.tagRows(table, rows);
    this.rowsSeen[table] += rows.count;
    return this.out.length < this.job.tuning.chunkBytes ? [] : this.flush();
  }

  *flush(): Generator<Chunk> {
    if (this.out.length > 0) yield { channel: RESULT, bytes: this.out.take() };
  }

  private tagRows(table: number, rows: Rows): void {
    const { job, out } = this;
    const { filter, spread } = this.hints;
    const { view, starts, ends, keyStarts, keyEnds } = rows;
    const sendsNulls = keepsLoneRows(job.type, table) || job.tables[table].saveUnmatched;
    const bloom = filter?.table === table ? filter.bloom : undefined;
    const program = this.programs[table];
    const kernel = program && rows === this.kernel?.rows ? this.kernel : undefined;
    if (program) kernel?.words(WRITE_PROGRAM, program.length).set(program);
    for (let row = 0; row < rows.count; row++) {
      // A very long row may have moved the output out of the kernel's reach.
      if (kernel && out.isHome) {
        row = kernel.wasm.tagRows(row, rows.count, out.length);
        out.length = kernel.results[OUTPUT_LENGTH / 4];
        if (row === rows.count) return;
      }
      const start = keyStarts[row];
      const end = keyEnds[row];
      if (start === NULL_KEY) {
        if (!sendsNulls) continue;
        appendNullKey(out, shareOf(view, starts[row], ends[row], MOST_SHARES));
        this.appendRow(table, rows, row);
      } else if (bloom !== undefined && !bloom.mayHave(view, start, end) && !this.examples.offer(view, start, end)) {
        this.tally.counts.sides[table].unmatched++;
      } else if (spread === undefined) {
        this.appendLine(table, rows, row, NO_SHARE);
      } else {
        this.spreadIfHot(table, rows, row, spread);
      }
    }
  }

  private spreadIfHot(table: number, rows: Rows, row: number, spread: Spread): void {
    const start = rows.keyStarts[row];
    const length = rows.keyEnds[row] - start;
    const hot = this.hotKeys.find(
      ({ key }) => key.byteLength === length && sameBytes(key, 0, rows.view, start, length),
    );
    if (hot === undefined) this.appendLine(table, rows, row, NO_SHARE);
    else if (table === spread.table) this.appendLine(table, rows, row, hot.rowsSeen++ % spread.shares);
    else for (let share = 0; share < spread.shares; share++) this.appendLine(table, rows, row, share);
  }

  private appendLine(table: number, rows: Rows, row: number, share: number): void {
    appendKey(this.out, rows.view, rows.keyStarts[row], rows.keyEnds[row], share);
    this.appendRow(table, rows, row);
  }

  private appendRow(table: number, rows: Rows, row: number): void {
    const { out } = this;
    out.appendText(this.tags[table]);
    if (this.job.numbered) out.appendText(String(this.rowsSeen[table] + row).padStart(ORDINAL_DIGITS, '0'));
    if (rows.ends[row] > this.readsAhead) out.appendClosed(rows.view, rows.starts[row], rows.ends[row], LF);
    else out.appendOverread(rows.view, rows.starts[row], rows.ends[row], LF);
  }
}
