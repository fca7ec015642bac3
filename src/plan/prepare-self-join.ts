import type { Scope } from '../base/scope.js';
import { quotingOf } from '../formats/delimited/dialect.js';
import { keepsBytes } from '../formats/delimited/reference-scanner.js';
import { CELLS } from '../formats/spelling.js';
import { commonType, INT64 } from '../formats/typed/types.js';
import type { SelfJoinJob, Table } from '../operators/job.js';
import type { Settings } from '../options/settings.js';
import type { SelfJoinSpec } from '../options/spec.js';
import { checkEdgeColumns } from '../options/values.js';
import { NO_NAMES } from '../rules/column-items.js';
import { rangesOf } from '../rules/layout.js';
import type { Value } from '../rules/result-columns.js';
import { TableColumns, withKeyItems } from './bind-table.js';
import type { BoundTable } from './bound-table.js';
import { edgeListLabel, labelOf } from './condition.js';
import { Formulas, isFormula } from './formulas.js';
import type { TableInput } from './inputs.js';
import { checkTimeOptions, planKeyPart } from './key-parts.js';
import { outputOf } from './outputs.js';
import { planReading } from './plan-reading.js';
import { type Prepared, scanOf, withSizes } from './prepared.js';
import { madeColumn, planFinishOfCells } from './self-join-result.js';
import { sniffTables } from './sniff-tables.js';
import { plainCell } from './wanted-fields.js';

/** With `givesCells`, the result goes to a program and not to a file. */
export async function prepareSelfJoin(
  spec: SelfJoinSpec,
  input: TableInput,
  { maxRowBytes, tuning }: Settings,
  givesCells: boolean,
  scope: Scope,
): Promise<Prepared<SelfJoinJob>> {
  const about = { table: 0, input, naming: NO_NAMES, option: '--child and --parent' };
  const options = await withKeyItems(spec.tables[0], spec.items, about);
  const [sniffed] = await sniffTables([input], { ...spec, tables: [options] });
  const source = { input, sniffed, spec };
  const formulas = new Formulas([source], { rules: spec.rules, maxRowBytes, tuning }, scope);
  const columns = new TableColumns(0, source, NO_NAMES, formulas);
  const edge = await columns.keyOf(spec.items, options, ['--child', '--parent']);
  const isComputed = edge.some(isFormula);
  if (!isComputed) checkEdgeColumns(sniffed.key);
  const { dialect, key, typed } = sniffed;
  const out = outputOf(sniffed, spec, spec.outputPath, spec.writing, givesCells);
  const nameType = commonType(edge.map((value) => formulas.typeOf(value)));
  const types = spec.names.map((name) => (name === 'steps' ? INT64 : nameType));
  const sampleNames = async () => (await formulas.sample(edge[0])).cells;
  const cells = spec.names.map((name, place) =>
    madeColumn(place, name, types[place].fromText ? undefined : types[place], sampleNames),
  );
  const isShaped = spec.where.length > 0 || spec.select || spec.drop;
  const shaped = isShaped ? await planFinishOfCells(cells, spec, formulas, out) : undefined;
  const names = shaped?.names ?? spec.names;
  // The two names of an edge are told apart by a tab, so they have their output's spelling only if that hides no tab.
  const isTsvToTsv =
    !typed && !isComputed && !shaped && dialect.delimiter === '\t' && keepsBytes(dialect, out.spelling);
  const spelling = isTsvToTsv ? out.spelling : CELLS;
  const escapesTabs = isTsvToTsv && quotingOf(dialect) === 'csv';
  const fields = [{ ranges: rangesOf(key), spelling, filler: '' }];
  const plain = scanOf({ ...sniffed, dialect: { ...dialect, escapesTabs } }, spec, fields);
  const scan = isComputed ? await computedEdges(source, edge, formulas) : plain;
  // With spaces between names, a third word is more likely part of a name than a column.
  const table = dialect.delimiter === ' ' && !spec.picksColumns ? { ...scan, width: scan.width ?? 2 } : scan;
  const { ancestry, diagnose } = spec;
  const labels = edge.map((value) => labelOf(value, [edgeListLabel(input)], [source]));
  const sides = edge.map((value, side) => [formulas.keySource(value, labels[side])]);
  const part = await planKeyPart(sides, spec);
  checkTimeOptions([spec], [part]);
  // The child and the parent are compared with each other, but are two parts of one table's key.
  const parts = key.map((_, side) => ({ ...part, columns: part.columns?.slice(side, side + 1) }));
  // A null is then an empty part of the key, so that a root's row keeps its name.
  const rules = { ...spec.rules, parts, matchNulls: true, findsRoots: true, nullParent: spec.nullMarker };
  return {
    job: {
      kind: 'self-join',
      ancestry,
      tables: [table],
      rules,
      maxRowBytes,
      tuning,
      spelling: shaped ? out.spelling : spelling,
      outputs: [out.format(names, shaped?.types ?? types)],
      finish: shaped?.finish,
      diagnose,
    },
    tables: [withSizes(input, sniffed, plain)],
    headers: [sniffed.writesHeader || shaped?.isRenamed ? names : undefined],
    filters: shaped?.filters,
    nullMarker: out.nullMarker,
    condition: `${labels[1]} (parent) = ${labels[0]} (child)`,
    notes: sniffed.notes,
  };
}

/** Plans a table whose one field has the computed child and parent, with a tab between them. */
async function computedEdges(source: BoundTable, edge: Value[], formulas: Formulas): Promise<Table> {
  const fields = (await Promise.all(edge.map((value) => formulas.asFormula(value)))).map(plainCell);
  const { table } = await planReading(source, { key: edge, fields, conditions: [] }, formulas);
  const computing = table.computing && { ...table.computing, cellSeparator: '\t' };
  return { ...table, fields: table.fields.slice(0, 1), computing };
}
