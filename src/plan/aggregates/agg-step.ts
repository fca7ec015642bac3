// Plans a step that has --agg.
//
// To the rest of the planner, the step's right table has the items of --agg as its columns. Once it is known which of
// them are wanted and how they are spelled, the table's fields are swapped for the cells that the aggregates read. Then
// one of two things is grouped: the right table by its key, before the join, or else the join's pairs by their left
// row.
import { BETWEEN_FIELDS, NULL_CELL } from '../../base/escapes.js';
import type { ByteText } from '../../base/text.js';
import { valuesOf } from '../../expressions/cell-writer.js';
import { columnTypeOf, type Expression, withInputs } from '../../expressions/expression.js';
import { mistake, type Syntax, textOf } from '../../expressions/syntax.js';
import { CELLS } from '../../formats/spelling.js';
import type { PairGrouping } from '../../operators/aggregate/grouping.js';
import type { FinishPiece } from '../../operators/computing/computing.js';
import type { JoinJob } from '../../operators/job.js';
import type { AggItem } from '../../options/aggregate-spec.js';
import type { JoinSpec } from '../../options/spec.js';
import type { TableShape } from '../../rules/column-finder.js';
import { indicatorOf, type Piece } from '../../rules/layout.js';
import type { PlanValue } from '../../rules/plan-values.js';
import type { BoundTable } from '../bound-table.js';
import type { AggColumn, Formulas, NameResolver } from '../formulas.js';
import { spelledText } from '../outputs.js';
import { cellSourcesOf } from '../plan-reading.js';
import { expectedRows, type Prepared, type PreparedTable } from '../prepared.js';
import { plainCell, type WantedField } from '../wanted-fields.js';
import { AggregateCalls, checkHasAggregate, type GroupExpression, writtenForm } from './calls.js';

const [LEFT, RIGHT] = [0, 1];

/** The columns of --agg are numbered from here on, so that none is taken for a column of the table itself. */
const FIRST_COLUMN = 2 ** 29;

type JoinStep = Prepared<JoinJob>;
type Step = { spec: JoinSpec; orderedValues: PlanValue[][] };

interface Item extends GroupExpression {
  /** The aggregate's value for a left row that has no partner, such as 0 for a count. */
  ofNoRows: ByteText | null;
}

export const bindAgg = (items: AggItem[], table: number, names: NameResolver, formulas: Formulas, isTyped: boolean) =>
  new StepAggregates(table, formulas, isTyped).bind(items, names);

export class StepAggregates {
  private readonly columns: AggColumn[] = [];
  private readonly items: Item[] = [];
  private readonly calls: AggregateCalls;

  constructor(
    private readonly table: number,
    formulas: Formulas,
    isTyped: boolean,
  ) {
    const strayColumn = (node: Syntax) =>
      mistake(
        node,
        'a row may have many partners, so their columns must be inside an aggregate',
        `Give one such as first(${textOf(node)}).`,
      );
    this.calls = new AggregateCalls(formulas, { keyFields: 1, isOrdered: true, isTyped, strayColumn });
  }

  /** The columns that the right table adds to the result, which are the items of --agg. */
  get shape(): TableShape {
    const { columns } = this;
    return { width: columns.length, key: [], names: columns.map(({ aggregate }) => aggregate.name), values: columns };
  }

  async bind(given: AggItem[], names: NameResolver): Promise<this> {
    for (const { syntax, name } of given) {
      const item = await this.calls.bind(syntax, names);
      checkHasAggregate(syntax);
      const [ofNoRows = null] = valuesOf(item.expression, [this.rowOfNoRows()]);
      const type = item.field ? item.field.type : columnTypeOf(item.expression);
      const sample = item.field?.sample ?? (async () => []);
      this.columns.push({
        table: this.table,
        column: FIRST_COLUMN + this.items.length,
        aggregate: { name, type, sample },
      });
      this.items.push({ ...item, ofNoRows });
    }
    return this;
  }

  /**
   * Replaces the columns of --agg among the right table's `fields` with the cells that the aggregates read. It returns
   * a function that adds the grouping to the step once that has been prepared.
   */
  takeFields(fields: WantedField[], { spec, orderedValues }: Step, tables: BoundTable[]): (step: JoinStep) => JoinStep {
    const { inputs } = this.calls;
    const first = orderedValues[RIGHT].length;
    const wanted = fields.splice(first, Infinity, ...inputs.map(plainCell));
    return (step) => {
      const pieces = step.job.layout.pieces.map((piece) => {
        const [source] = piece.sources;
        return source?.table === RIGHT ? { ...piece, filler: this.fillerOf(wanted[source.field - first]) } : piece;
      });
      const filled = { ...step.job, layout: { ...step.job.layout, pieces } };
      // The right table is grouped before the join, unless the join must see each right row: to compare values by
      // order, to save it as unmatched, or to name the lines of a repeated key.
      const { unique, unmatchedPath } = spec.tables[RIGHT];
      if (!spec.ordered && !unique && unmatchedPath === undefined)
        return { ...step, job: this.groupingTable(filled, wanted, step.tables[RIGHT]) };
      const job = this.groupingPairs(filled, wanted, first);
      const firstInput = 1 + job.layout.pieces.length - inputs.length;
      const sources = cellSourcesOf(inputs, tables).map((source) => ({ ...source, field: firstInput + source.field }));
      return { ...step, job, cellSources: [...sources, ...(step.cellSources ?? [])] };
    };
  }

  private groupingTable(job: JoinJob, wanted: WantedField[], table: PreparedTable): JoinJob {
    const bytes = expectedRows(table) * table.scannedBytes;
    const expectedBytes = Number.isFinite(bytes) ? bytes : undefined;
    const { aggregates, fields, inputs } = this.calls;
    const [left, right] = job.tables;
    const [key, count] = [{ field: 0 }, { field: 1, closer: '\t' }];
    const finish = { fields, pieces: [key, ...this.piecesOf(wanted, 0), count, key], delimiter: BETWEEN_FIELDS };
    const grouped = {
      ...right,
      grouping: { aggregates, fields: inputs.length, finish, scanFields: right.fields, expectedBytes },
      fields: [...wanted.map(({ spelling }) => spelling), CELLS].map((spelling) => ({
        ranges: [],
        spelling,
        filler: '',
      })),
      // With this flag the right table's unmatched groups are sent to `Outputs`, which counts their rows for the
      // report.
      saveUnmatched: true,
    };
    const layout = { ...job.layout, fieldCounts: job.layout.fieldCounts.with(RIGHT, grouped.fields.length) };
    return { ...job, tables: [left, grouped], layout };
  }

  private groupingPairs(job: JoinJob, wanted: WantedField[], first: number): JoinJob {
    const { calls } = this;
    const { pieces } = job.layout;
    const lefts = pieces.flatMap(({ sources }) => sources.filter(({ table }) => table === LEFT));
    const rights = calls.inputs.map((_, input) => ({ table: RIGHT, field: first + input }));
    const copied = (source: Piece['sources'][number]): Piece => ({ sources: [source], filler: NULL_CELL });
    const pairs = [...lefts.map(copied), indicatorOf(job.type), ...rights.map(copied)];

    // The join writes each pair of a left and a right row as these fields: a sort key, the left row's fields, the text
    // of --indicator, and then the cells that the aggregates read. Pairs are grouped by the sort key and the left row's
    // fields.
    const keyFields = 1 + lefts.length;
    const moved = (own?: Expression) => own && withInputs(own, (input) => keyFields + 1 + input);
    const aggregates = calls.aggregates.map((own) => ({ ...own, value: moved(own.value), shown: moved(own.shown) }));
    const keyPieces = Array.from({ length: keyFields }, (_, field) => ({ field }));
    const finished = [...keyPieces, ...this.piecesOf(wanted, lefts.length), { field: keyFields }];
    const inLine = (source: Piece['sources'][number]) => ({
      ...source,
      field: source.table === LEFT ? 1 + lefts.indexOf(source) : keyFields + source.field - first,
    });
    const lineFields = keyFields + wanted.length + 1;
    const grouping: PairGrouping = {
      by: 'left row',
      aggregates,
      fields: 1 + pairs.length,
      leftFields: lefts.length,
      finish: { fields: lefts.length + calls.fields, pieces: finished, delimiter: BETWEEN_FIELDS },
      layout: {
        ...job.layout,
        pieces: pieces.map((piece) => ({ ...piece, sources: piece.sources.map(inLine) })),
        fieldCounts: [lineFields, lineFields],
      },
    };
    const layout = { ...job.layout, pieces: pairs, delimiter: BETWEEN_FIELDS, emptyRow: undefined };
    return { ...job, layout, groupings: [grouping, ...(job.groupings ?? [])] };
  }

  /**
   * Returns the expressions that write the wanted --agg columns from a group's row, each with its output formatting.
   * The aggregates follow the key's fields in that row, so their field numbers are raised by `shift`, the number of key
   * fields after the first.
   */
  private piecesOf(wanted: WantedField[], shift: number): FinishPiece[] {
    return wanted.flatMap(({ values, spelling, filler }) =>
      values.map((value, at) => ({
        expression: withInputs(writtenForm(this.itemOf(value)), (input) => input + shift),
        spelling,
        nullCell: filler,
        closer: at < values.length - 1 ? spelling.delimiter : BETWEEN_FIELDS,
      })),
    );
  }

  /** Returns the field's text for a left row that has no partner, such as a count of 0. */
  private fillerOf({ values, spelling, fill }: WantedField): ByteText {
    const cells = values.map((value) => this.itemOf(value).ofNoRows);
    return cells.map((cell) => (cell === null ? fill : spelledText(cell, spelling))).join(spelling.delimiter);
  }

  private itemOf(value: PlanValue): Item {
    return this.items[(value as AggColumn).column - FIRST_COLUMN];
  }

  private rowOfNoRows(): ByteText[] {
    return [NULL_CELL, ...this.calls.aggregates.map(({ name }) => (name.startsWith('count') ? '0' : NULL_CELL))];
  }
}
