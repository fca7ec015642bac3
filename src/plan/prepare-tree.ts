// Plans the two scans of --tree, and how a row of its result is put together.
//
// To the planner of a join's rows, the tree's own columns are a right table, which every row of the user's table meets.
import { BETWEEN_FIELDS } from '../base/escapes.js';
import type { Scope } from '../base/scope.js';
import { shown, toByteText } from '../base/text.js';
import type { Reading } from '../formats/format.js';
import { commonType, INT64, STRING } from '../formats/typed/types.js';
import type { TreeJob } from '../operators/job.js';
import type { TreePiece } from '../operators/tree/tree.js';
import type { TreeSpec } from '../options/self-join-result.js';
import type { SelfJoinSpec } from '../options/spec.js';
import { suggest } from '../options/suggest.js';
import { nameOfTable, type TableNames } from '../rules/column-items.js';
import { type Piece, ROW_END } from '../rules/layout.js';
import type { PlanValue } from '../rules/plan-values.js';
import { ResultColumns } from '../rules/result-columns.js';
import { TREE_COLUMNS } from '../rules/tree.js';
import { TableColumns } from './bind-table.js';
import type { BoundTable } from './bound-table.js';
import { checkOtherColumn } from './check-self-join-columns.js';
import { type AggColumn, type Formulas, placeIn } from './formulas.js';
import { widthOf } from './measure-width.js';
import type { OutputPlan } from './outputs.js';
import { cellSourcesOf, planReading } from './plan-reading.js';
import { planRows } from './plan-rows.js';
import { bindShape, hasShaping, madeColumn } from './self-join-result.js';
import { allNamesOf } from './sniffed.js';
import { emptyRowIn, plainCell, type WantedField } from './wanted-fields.js';

export interface TreeBinding {
  spec: SelfJoinSpec & { tree: TreeSpec };
  source: BoundTable;
  formulas: Formulas;
  /** The columns or expressions that give each row's child and parent, in that order. */
  edge: PlanValue[];
  out: OutputPlan;
  reading: Reading;
  isSorted: boolean;
  scope: Scope;
}

/**
 * The name that stands for the columns that --tree adds, as in `tree.depth`. It is also their suffix if the table has a
 * column of the same name.
 */
const TREE = 'tree';
const MADE_TABLE = 1;

export async function prepareTree(binding: TreeBinding) {
  const { spec, source, formulas, edge, out, isSorted } = binding;
  const own = toByteText(nameOfTable(source.input.name) ?? '');
  const naming = { names: [own === TREE || own === '' ? undefined : own, TREE], isChain: false };
  const table = new TableColumns(0, source, naming, formulas);
  const label = spec.tree.label === undefined ? undefined : await bindLabel(spec.tree.label, table);
  if (label) checkOtherColumn('--label', label, 'parent', edge[1]);
  const inputs = [...edge];
  const labelled = label && { field: placeIn(inputs, label), nullMarker: formulas.markerOf(label) };
  const aggregates =
    spec.tree.agg &&
    (await (await import('./aggregates/tree-aggregates.js')).bindTreeAggregates(spec.tree.agg, inputs, table, binding));

  const nameType = commonType(edge.map((value) => formulas.typeOf(value)));
  const types = { root: nameType.fromText ? undefined : nameType, depth: INT64, path: STRING, descendants: INT64 };
  const sampleNames = async () => (await formulas.sample(edge[0])).cells;
  const made = [
    ...TREE_COLUMNS.map((name) => ({ name, type: types[name], sample: name === 'root' ? sampleNames : undefined })),
    ...(aggregates?.columns ?? []),
  ].map(({ name, type, sample }, place) => ({ ...madeColumn(place, name, type, sample), table: MADE_TABLE }));

  const shaped = await shapeOf(made, naming, binding);
  const { spelling } = out;
  const fields: WantedField[][] = [[], []];
  const ending = { emptyRow: emptyRowIn(spelling) };
  const wanted = { values: shaped.values, spelling, filler: out.filler(), fill: out.filler() };
  const bound = { spec: { type: 'inner' }, firstRight: MADE_TABLE } as const;
  const rows = planRows([wanted], { number: 0, bound, conditions: shaped.conditions, ending }, fields, formulas);
  const pieces = piecesOf(rows.pieces, fields[MADE_TABLE], made);
  const aggregation = aggregates?.aggregationFor(fields[MADE_TABLE], made.slice(TREE_COLUMNS.length));
  const nodeInputs = aggregation && aggregates ? aggregates.inputs : inputs;

  const read = (wantedFields: WantedField[]) =>
    planReading(source, { key: edge, fields: wantedFields, conditions: [] }, formulas);
  const nodes = await read(nodeInputs.map(plainCell));
  const tree: TreeJob['tree'] = {
    rows: (await read(fields[0])).table,
    label: labelled,
    aggregation,
    pieces,
    emptyRow: rows.finish ? undefined : ending.emptyRow,
    finish: rows.finish,
    isSorted,
  };
  return {
    job: { spelling, tree },
    names: shaped.names,
    hasHeader: source.sniffed.names !== undefined || shaped.isRenamed,
    notes: shaped.notes,
    table: nodes.table,
    scan: nodes.scan,
    types: shaped.names.map((_, column) => formulas.typeOf(shaped.values[column])),
    cellSources: [rows.inputs, nodeInputs].flatMap((values) => cellSourcesOf(values, [source])),
    filters: { tables: [], result: shaped.conditions.map(({ text }) => text) },
  };
}

/**
 * Binds the item of --label. A column number is checked against the first rows, because a missing label would silently
 * be replaced by the row's name.
 */
const bindLabel = async (item: NonNullable<TreeSpec['label']>, table: TableColumns): Promise<PlanValue> =>
  typeof item === 'number' ? table.find({ name: item }) : table.valueOf(item, '--label');

async function shapeOf(made: AggColumn[], naming: TableNames, binding: TreeBinding) {
  const { spec, source, formulas, out, reading, scope } = binding;
  const { sniffed, input } = source;
  if (!sniffed.names && !hasShaping(spec) && !out.isTyped) {
    // The rows of a table with no header are kept whole, however many cells each has.
    const values = [{ table: 0, column: ROW_END }, ...made];
    return { values, names: [], isRenamed: false, conditions: [], notes: [] };
  }
  const width = await widthOf(0, sniffed, input, spec, reading, scope);
  const ownNames = allNamesOf(sniffed) ?? Array.from({ length: width }, (_, column) => `column_${column + 1}`);
  const columns = new ResultColumns({ width, key: [], names: ownNames }, naming, suggest);
  const names = made.map(({ aggregate }) => aggregate.name);
  columns.join([{ width: made.length, key: [], names, values: made, alias: TREE }], 'inner');
  const notes = names.flatMap((name, place) => {
    const given = columns.names[width + place];
    const [before, after] = [name, given].map(shown);
    return given === name
      ? []
      : `${input.name} has a column ${before} of its own, so the tree's column is named ${after}.`;
  });
  return { ...(await bindShape(columns, spec, formulas, out)), notes };
}

/**
 * Turns the layout of a result row of --tree into a list in which each column that --tree adds, such as the depth, is
 * an entry of its own. `wanted` has the fields that contain those added columns.
 */
function piecesOf(pieces: Piece[], wanted: WantedField[], made: PlanValue[]): TreePiece[] {
  const all = pieces.flatMap(({ sources: [{ table, field }], closer = BETWEEN_FIELDS }): TreePiece[] => {
    if (table !== MADE_TABLE) return [{ field, closer }];
    const { values, spelling, filler } = wanted[field];
    return values.map((value, at) => ({
      column: TREE_COLUMNS[made.indexOf(value)] ?? 'aggregate',
      spelling,
      nullCell: filler,
      closer: at === values.length - 1 ? closer : spelling.delimiter,
    }));
  });
  return all.with(-1, { ...all[all.length - 1], closer: '\n' });
}
