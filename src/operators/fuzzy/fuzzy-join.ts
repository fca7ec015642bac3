// Joins left rows to the right rows whose texts are most like their own, and writes and counts the outcome.

import { textAt, viewOf } from '../../base/bytes.js';
import { JoinError } from '../../base/errors.js';
import { BETWEEN_FIELDS } from '../../base/escapes.js';
import type { Rows } from '../../base/rows.js';
import type { ByteText } from '../../base/text.js';
import { spellCell, unspellableFault } from '../../formats/spelling.js';
import { PERFECT } from '../../kernel/fuzzy.js';
import { CLOSE_GAP } from '../../rules/fuzzy/fuzzy-tally.js';
import { EMITS, givesLeftAlone, keepsUnmatchedRows } from '../../rules/join-types.js';
import { SCORE_ROW } from '../../rules/layout.js';
import type { Tally } from '../../rules/tally.js';
import { sortableText } from '../../values/values.js';
import { sortableNumber } from '../exchange/sortable-numbers.js';
import type { FuzzyJob } from '../job.js';
import { LEFT, RIGHT } from '../ordered/ordering.js';
import { type Chunk, Outputs } from '../outputs.js';
import { RowWriter } from '../row-writer.js';
import { MatchNotes } from './match-notes.js';
import { type Candidate, NO_CANDIDATE, rowOf, Searcher, scoreOf, usesOf } from './searcher.js';
import { TextReader } from './stored-rows.js';
import type { FuzzyBuild } from './text-index.js';

/** The size of the cache of recent searches, in bytes. Messy tables often have the same few texts many times. */
const REMEMBERED_BYTES = 4 << 20;
const BYTES_PER_SEARCH = 128;
/** A search among at most this many right texts is not cached, because repeating it is quicker. */
const FEW_TEXTS = 8;

export class FuzzyJoin {
  private readonly searcher: Searcher;
  private readonly reader: TextReader;
  private readonly notes: MatchNotes;
  private readonly outputs: Outputs;
  private readonly writer: RowWriter;
  /** For each right row, the number of left rows that have it as a partner. All threads count in the same list. */
  private readonly uses: Uint32Array;
  private readonly scoreRows: DataView[] = [];
  private readonly remembered = new Map<ByteText, Candidate[]>();
  private rememberedBytes = 0;
  /** Under --sorted, the text that the results of the current row are sorted by. */
  private sortKey = '';

  constructor(
    private readonly job: FuzzyJob,
    build: FuzzyBuild,
    thread: number,
    private readonly tally: Tally,
  ) {
    const { layout, fuzzy } = job;
    this.searcher = new Searcher(build, thread, fuzzy.top);
    this.reader = new TextReader(fuzzy.nullMarkers[LEFT]);
    this.notes = new MatchNotes(tally, this.searcher.rows, fuzzy.minScore);
    this.outputs = new Outputs(job, tally);
    const fieldCounts = [...layout.fieldCounts, ...(fuzzy.scoreFields.length > 0 ? [fuzzy.scoreFields.length] : [])];
    this.writer = new RowWriter({ ...layout, fieldCounts }, this.outputs.result);
    this.uses = usesOf(build).high;
  }

  /**
   * Joins a batch of left rows, numbered from `firstRow`. Under --one-to-one, `partners` has the partner already chosen
   * for each.
   */
  *probe(rows: Rows, firstRow: number, partners?: Float64Array): Generator<Chunk> {
    const { job, tally, reader, writer, outputs, notes } = this;
    const { view, starts, ends } = rows;
    const side = tally.counts.sides[LEFT];
    side.rows += rows.count;
    for (let row = 0; row < rows.count; row++) {
      reader.read(rows, row);
      const { text, wordBytes } = reader;
      const found = wordBytes > 0 ? this.search() : undefined;
      const taken = this.partnersAmong(found ?? [], partners?.[firstRow + row]);
      if (found) notes.note(rows, row, found, taken);
      writer.point(LEFT, view, starts[row], ends[row]);
      if (job.numbered) this.sortKey = sortKeyOf(text.view, 0, wordBytes, text.length, LEFT, firstRow + row);

      side[taken.length > 0 ? 'matched' : 'unmatched']++;
      if (taken.length === 0) this.unmatchedLeft(rows, row, found);
      else if (EMITS[job.type].matched === 'leftOnce') this.write(0);
      for (let rank = 0; rank < taken.length; rank++) {
        Atomics.add(this.uses, rowOf(taken[rank]), 1);
        if (!givesLeftAlone(job.type)) this.writePair(taken[rank], rank);
        if (outputs.full) yield* this.flush(true);
      }
      if (outputs.full) yield* this.flush(true);
    }
  }

  /** After the last left row, counts the right rows, and writes those that are unmatched. */
  *sweep(): Generator<Chunk> {
    const { job, tally, writer, outputs, uses } = this;
    const { rows } = this.searcher;
    const { view } = rows;
    const side = tally.counts.sides[RIGHT];
    side.rows += rows.count;
    writer.pointAtNone(LEFT);
    writer.pointAtNone(SCORE_ROW);
    for (let row = 0; row < rows.count; row++) {
      const [start, end] = [rows.fieldsStart(row), rows.fieldsEnd(row)];
      side[uses[row] > 0 ? 'matched' : 'unmatched']++;
      if (uses[row] > 1) tally.counts.fuzzy.reused++;
      if (!rows.canMatch(row)) side.nullKeys++;
      else if (start > rows.keyStart(row)) {
        const sample = uses[row] > 0 ? tally.matchedSample() : tally.unmatchedSample(RIGHT);
        sample?.offer(view, rows.keyStart(row), start);
      }
      if (uses[row] > 0) continue;
      if (keepsUnmatchedRows(job.type, RIGHT)) {
        writer.point(RIGHT, view, start, end);
        if (job.numbered) this.sortKey = sortKeyOf(view, rows.wordsStart(row), rows.wordsEnd(row), start, RIGHT, row);
        this.write(0);
      }
      if (job.tables[RIGHT].saveUnmatched) outputs.saveUnmatched(RIGHT, view, start, end);
      if (outputs.full) yield* this.flush(true);
    }
    yield* this.flush();
  }

  flush(isMidway = false): Generator<Chunk> {
    this.tally.counts.written += this.writer.written;
    this.writer.written = 0;
    return this.outputs.drain(isMidway);
  }

  /**
   * Returns the best right candidates for the current left row. They include those that only the report needs: a close
   * runner-up, and a best match below --min-score. Returns undefined if no right text has the row's key.
   */
  private search(): Candidate[] | undefined {
    const { searcher, remembered } = this;
    const { text, wordBytes } = this.reader;
    if (!searcher.setQuery(text.view, 0, wordBytes, text.length)) return undefined;
    if (searcher.textsOfKey <= FEW_TEXTS) return this.searchUncached();
    const query = text.bytes.toString('latin1', 0, text.length);
    const known = remembered.get(query);
    if (known) return known;

    const found = this.searchUncached();
    this.rememberedBytes += BYTES_PER_SEARCH + query.length + 8 * found.length;
    if (this.rememberedBytes > REMEMBERED_BYTES) {
      remembered.clear();
      this.rememberedBytes = 0;
    } else remembered.set(query, found);
    return found;
  }

  private searchUncached(): Candidate[] {
    const { searcher } = this;
    const { minScore, top } = this.job.fuzzy;
    const least = Math.min(minScore, this.notes.leastScoreShown);
    const found = searcher.search(Math.max(top, 2), least, top > 1 ? PERFECT : CLOSE_GAP);
    const best = found.length === 1 ? scoreOf(found[0]) : -1;
    const mayMissSecond = best >= minScore && best - CLOSE_GAP < least;
    return mayMissSecond ? searcher.search(2, Math.max(best - CLOSE_GAP, 0), PERFECT) : found;
  }

  private partnersAmong(found: Candidate[], chosen?: Candidate): Candidate[] {
    const { minScore, top } = this.job.fuzzy;
    if (found.length === 0) return found;
    const fitting = found.filter((candidate, rank) => rank < top && scoreOf(candidate) >= minScore);
    if (chosen === undefined || fitting.length === 0) return fitting;
    if (chosen !== NO_CANDIDATE) return [chosen];
    this.tally.counts.ordered.partnersTaken++;
    return [];
  }

  private unmatchedLeft({ view, starts, ends, keyStarts, keyEnds }: Rows, row: number, found?: Candidate[]): void {
    const { job, tally, writer } = this;
    if (this.reader.wordBytes === 0) tally.counts.sides[LEFT].nullKeys++;
    else if (!found && job.tables[LEFT].key.length > 0) {
      tally.counts.fuzzy.missingKey++;
      tally.unmatchedKey(LEFT, view, keyStarts[row], keyEnds[row], 1);
    } else tally.keyCounter(LEFT)?.add(view, keyStarts[row], keyEnds[row], 1);
    if (keepsUnmatchedRows(job.type, LEFT)) {
      writer.pointAtNone(RIGHT);
      writer.pointAtNone(SCORE_ROW);
      this.write(0);
    }
    if (job.tables[LEFT].saveUnmatched) this.outputs.saveUnmatched(LEFT, view, starts[row], ends[row]);
  }

  private writePair(partner: Candidate, rank: number): void {
    const { rows } = this.searcher;
    const [row, score] = [rowOf(partner), scoreOf(partner)];
    this.scoreRows[score] ??= scoreRowOf(this.job, score);
    this.writer.point(RIGHT, rows.view, rows.fieldsStart(row), rows.fieldsEnd(row));
    this.writer.point(SCORE_ROW, this.scoreRows[score], 0, this.scoreRows[score].byteLength);
    this.write(rank);
  }

  private write(rank: number): void {
    if (this.job.numbered) this.outputs.result.appendText(`${this.sortKey}${sortableNumber(rank)}${BETWEEN_FIELDS}`);
    this.writer.write();
  }
}

function scoreRowOf({ fuzzy }: FuzzyJob, score: number): DataView {
  const fields = fuzzy.scoreFields.map(({ count, spelling }) => {
    const cell = spellCell(String(score / PERFECT), spelling);
    if (cell === undefined) throw JoinError.from({ code: 'BAD_ROW', ...unspellableFault(spelling) });
    return Array(count).fill(cell).join(spelling.delimiter);
  });
  return viewOf(Buffer.from(fields.join(BETWEEN_FIELDS), 'latin1'));
}

/**
 * Returns text that sorts a row by its key, then its words, and then its place in its table. Rows that can match
 * nothing sort last.
 */
function sortKeyOf(
  view: DataView,
  start: number,
  wordsEnd: number,
  keyEnd: number,
  table: number,
  row: number,
): string {
  const place = `${table}${sortableNumber(row)}`;
  if (wordsEnd === start) return `1${place}`;
  return `0${sortableText(textAt(view, wordsEnd + 1, keyEnd))}${sortableText(textAt(view, start, wordsEnd))}${place}`;
}
