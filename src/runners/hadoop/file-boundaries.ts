// Finds where to divide a file among mappers, in the two cases in which the driver has to look into the file. It aligns
// the splits of a small job with Parquet's row groups, and it finds the true starts of CSV rows after a mapper has
// failed. `tasks/row-finder.ts` explains the usual case, in which mappers find their own boundaries.
import { JoinError } from '../../base/errors.js';
import type { Scope } from '../../base/scope.js';
import { sum } from '../../base/sum.js';
import { quotingOf } from '../../formats/delimited/dialect.js';
import type { FormatSpec } from '../../formats/format.js';
import { type SelfDescribing, seeks, TYPED_FORMATS } from '../../formats/registry.js';
import type { HadoopFiles } from '../../storage/hadoop/files.js';
import { fileOrigin } from '../../storage/source.js';
import { splitName } from '../../tasks/hadoop-env.js';
import { RowFinder, type RowStart } from '../../tasks/row-finder.js';
import { type InputRange, type MapInput, placesIn, type Split } from './splits.js';

/** The driver reads the footers of up to this many files, to give each of their splits a row group. */
const MOST_FOOTERS = 16;

/**
 * Runs a Hadoop job that finds the starts of rows in files of one table, near the offsets that each file's label lists
 * in `places`.
 */
export type RowStartSurvey = (inputs: MapInput[]) => Promise<RowStart[][]>;

interface FinderOptions {
  maxRowBytes: number;
  files: HadoopFiles;
  scope: Scope;
  /** The driver reads up to this many bytes itself, and starts a Hadoop job for more. */
  mostRead: number;
  survey: RowStartSurvey;
}

export class BoundaryFinder {
  constructor(private readonly options: FinderOptions) {}

  /**
   * Returns boundaries between splits that lie at the starts of row groups. Any boundary would give the right rows, as
   * a row group goes to the split that holds its middle, but these leave no split empty.
   */
  async rowGroupBoundaries(inputs: MapInput[], bytes: number): Promise<Map<MapInput, number[]>> {
    const large = inputs.filter((input) => input.format && seeks(input.format) && placesIn(input, bytes).length > 0);
    const boundaries = new Map<MapInput, number[]>();
    for (const input of large.length <= MOST_FOOTERS ? large : []) {
      const format = TYPED_FORMATS[input.format?.name as SelfDescribing].load();
      const groups = (await format.cuts?.(fileOrigin(input.file, this.options.files))) ?? [];
      const starts = groups.slice(1).map(({ start }) => start);
      const nearest = (place: number) => starts.reduce((a, b) => (Math.abs(b - place) < Math.abs(a - place) ? b : a));
      boundaries.set(input, starts.length > 0 ? placesIn(input, bytes).map(nearest) : []);
    }
    return boundaries;
  }

  /**
   * Reads each CSV file that has to be divided from its beginning, and returns boundaries that are certain to be the
   * starts of rows.
   */
  async exactBoundaries(inputs: MapInput[], bytes: number): Promise<Map<MapInput, number[]>> {
    const large = inputs.filter((input) => spansLines(input.format) && placesIn(input, bytes).length > 0);
    const boundaries = new Map<MapInput, number[]>();
    for (const table of new Set(large.map(({ label }) => label.table))) {
      const own = large.filter(({ label }) => label.table === table);
      const found = await this.lastRowStarts(own.map((input) => withPlaces(input, placesIn(input, bytes))));
      const offsets = found.map((starts) => starts.map(({ offset }) => offset));
      for (const [index, input] of own.entries()) boundaries.set(input, offsets[index]);
    }
    return boundaries;
  }

  /**
   * Returns normally if a mapper's error may be due to a split that started or ended inside a row. Otherwise it throws
   * the error, with its true line number if that can be found.
   */
  async throwUnlessWrongBoundary(error: unknown, splits: Split[]): Promise<void> {
    if (!(error instanceof JoinError) || error.line === undefined) throw error;
    const start = Number(/ byte (\d+)\)$/.exec(error.file ?? '')?.[1] ?? 0);
    const isSuspect = (range: InputRange): boolean =>
      range.start === (range.step ? Math.ceil(start / range.step) * range.step : start) &&
      spansLines(range.input.format) &&
      splitName(range.input.label.name, start) === error.file;
    let located = error;
    for (const range of splits.flatMap((split) => split.filter(isSuspect))) {
      const { input, step } = range;
      const { end } = step ? await (await this.finderOf(input)).rowsOf(range.start, step) : range;
      const boundaries = [start, end].filter((boundary) => boundary > 0 && boundary < input.file.size);
      const [found] = boundaries.length > 0 ? await this.lastRowStarts([withPlaces(input, boundaries)]) : [[]];
      if (found.some(({ offset }, index) => offset !== boundaries[index])) return;
      if (start > 0)
        located = JoinError.from({ ...error.toJSON(), file: input.label.name, line: found[0].line + error.line - 1 });
    }
    throw located;
  }

  private async lastRowStarts(inputs: MapInput[]): Promise<RowStart[][]> {
    const { mostRead, survey, scope } = this.options;
    if (sum(inputs.map(({ label }) => label.places?.at(-1) ?? 0)) > mostRead) return survey(inputs);
    const found: RowStart[][] = [];
    for (const input of inputs) {
      const { name, places = [] } = input.label;
      const progress = (done: number, total: number) =>
        scope.progress({ phase: `finding rows in ${name}`, done, total, unit: 'bytes' });
      found.push(await (await this.finderOf(input)).lastRowStarts(places, progress));
    }
    return found;
  }

  private finderOf({ file, format, label: { headerless } }: MapInput): Promise<RowFinder> {
    const { files, maxRowBytes } = this.options;
    return RowFinder.of({ file: fileOrigin(file, files), format: format as FormatSpec, headerless, maxRowBytes });
  }
}

const withPlaces = (input: MapInput, places: number[]): MapInput => ({ ...input, label: { ...input.label, places } });

const spansLines = (format?: FormatSpec): boolean =>
  format?.name === 'delimited' && quotingOf(format.dialect) === 'csv';
