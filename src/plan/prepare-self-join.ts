// Makes the job of a self-join: sniffs its table, finds the child and the parent, and plans the result's columns.
import type { Scope } from '../base/scope.js';
import { quotingOf } from '../formats/delimited/dialect.js';
import { isEdgeHeader } from '../formats/delimited/find-header.js';
import { keepsBytes } from '../formats/delimited/reference-scanner.js';
import { CELLS } from '../formats/spelling.js';
import { commonType, INT64, LATE_DECIMAL } from '../formats/typed/types.js';
import type { JobTable, SelfJoinJob } from '../operators/job.js';
import { withHeaderImplied } from '../options/chain-spec.js';
import type { Settings } from '../options/settings.js';
import type { SelfJoinSpec } from '../options/spec.js';
import { checkEdgeColumns } from '../options/values.js';
import { NO_NAMES } from '../rules/column-items.js';
import { rangesOf } from '../rules/layout.js';
import type { PlanValue } from '../rules/plan-values.js';
import { bindQuantity } from './bind-quantity.js';
import { TableColumns, withKeyItems } from './bind-table.js';
import type { BoundTable } from './bound-table.js';
import { checkOtherColumn, checkPartComesFirst } from './check-self-join-columns.js';
import { edgeListLabel, labelOf } from './condition.js';
import { Formulas, isFormula } from './formulas.js';
import type { TableInput } from './inputs.js';
import { checkTimeOptions, planKeyPart } from './key-parts.js';
import { outputOf } from './outputs.js';
import { planReading } from './plan-reading.js';
import type { TreeBinding } from './prepare-tree.js';
import { type Prepared, scanOf, withSizes } from './prepared.js';
import { hasShaping, madeColumn, planFinishOfCells } from './self-join-result.js';
import { headerVerdict, sniffTables } from './sniff-tables.js';
import { plainCell } from './wanted-fields.js';

/** A self-join's table once it has been sniffed, and the output that its rows go to. */
interface BoundEdges extends Omit<TreeBinding, 'spec' | 'reading' | 'isSorted' | 'scope'> {
  spec: SelfJoinSpec;
}

/**
 * Prepares the job of a self-join. With `givesCells`, the result's rows go to a program that uses the library, and not
 * to a file.
 */
export async function prepareSelfJoin(
  spec: SelfJoinSpec,
  input: TableInput,
  { maxRowBytes, tuning, sorted }: Settings,
  givesCells: boolean,
  scope: Scope,
): Promise<Prepared<SelfJoinJob>> {
  const about = { table: 0, input, naming: NO_NAMES, option: '--child and --parent' };
  const options = await withKeyItems(spec.tables[0], spec.items, about);
  const sniffed = await sniffEdges(input, { ...spec, tables: [options] });
  const source = { input, sniffed, spec };
  const reading = { rules: spec.rules, maxRowBytes, tuning };
  // The table is listed twice, because the columns that --tree adds are planned as if they came from a second table.
  const formulas = new Formulas([source, source], reading, scope);
  const columns = new TableColumns(0, source, NO_NAMES, formulas);
  const edge = await columns.keyOf(spec.items, options, ['--child', '--parent']);
  if (!edge.some(isFormula)) checkEdgeColumns(sniffed.key);
  const out = outputOf(sniffed, spec, spec.outputPath, spec.writing, givesCells);
  const bound = { spec, source, formulas, edge, out };
  const { ancestry, diagnose, tree } = spec;
  const { job, table, scan, names, types, hasHeader, notes, ...shaping } = tree
    ? await (await import('./prepare-tree.js')).prepareTree({
        ...bound,
        spec: { ...spec, tree },
        reading,
        isSorted: sorted,
        scope,
      })
    : await preparePairs(bound, columns);

  const labels = edge.map((value) => labelOf(value, [edgeListLabel(input)], [source]));
  const sides = edge.map((value, side) => [formulas.keySource(value, labels[side])]);
  const part = await planKeyPart(sides, spec);
  checkTimeOptions([spec], [part], formulas.areInUse);
  // The child and the parent column share one rule of comparison, as they are matched against each other. They are
  // scanned as a two-part key of one table, so each part gets a copy of that rule with its own column's type.
  const parts = edge.map((_, side) => ({ ...part, columns: part.columns?.slice(side, side + 1) }));
  // A row with a null in its key is normally dropped. With `matchNulls`, a null parent becomes an empty key part
  // instead, so that the row of a root, which has no parent, is kept.
  const nulls = { matchNulls: true, findsRoots: true, nullParent: spec.nullMarker };
  const rules = { ...spec.rules, ...nulls, parts, ranked: tree && sorted };
  // If spaces separate a self-join's child and parent, a third word on a line is more likely part of a name than a
  // third column, so the table is fixed at two columns.
  const hasTwoWords = sniffed.dialect.delimiter === ' ' && !spec.picksColumns && spec.multiply === undefined;
  return {
    ...shaping,
    job: {
      ...job,
      kind: 'self-join',
      ancestry,
      tables: [hasTwoWords ? { ...table, width: table.width ?? 2 } : table],
      rules,
      maxRowBytes,
      tuning,
      outputs: [out.format(names, types)],
      diagnose,
    },
    tables: [withSizes(input, sniffed, scan)],
    headers: [hasHeader ? names : undefined],
    nullMarker: out.nullMarker,
    condition: `${labels[1]} (parent) = ${labels[0]} (child)`,
    notes: [...sniffed.notes, ...notes],
  };
}

/**
 * Sniffs a self-join's table. For --tree, a first line `child,parent` is taken as a header, as the result needs column
 * names. Other self-joins only skip that line.
 */
async function sniffEdges(input: TableInput, spec: SelfJoinSpec) {
  const [sniffed] = await sniffTables([input], spec);
  if (!spec.tree || sniffed.names || sniffed.empty) return sniffed;
  const [options] = spec.tables;
  const { top, start } = await headerVerdict(input, options);
  // A first line `child,parent` is taken as a header only if the table is one file. Of several files, only some may
  // start with that line, whereas a header has to be in all of them.
  if (!start.isOneFile || !top || top.cells.length < 2 || !isEdgeHeader(top)) return sniffed;
  return (await sniffTables([input], { ...spec, tables: [withHeaderImplied(options)] }))[0];
}

/**
 * Plans the result of any self-join but --tree. Such a result has only names, and numbers such as the steps between
 * them.
 */
async function preparePairs({ spec, source, formulas, edge, out }: BoundEdges, columns: TableColumns) {
  const { sniffed } = source;
  const { dialect, key, typed } = sniffed;
  const quantities =
    spec.multiply === undefined ? [] : [await bindQuantity(spec.multiply, columns, source, spec.names)];
  for (const { value } of quantities) {
    checkOtherColumn('--multiply', value, 'child', edge[0]);
    checkOtherColumn('--multiply', value, 'parent', edge[1]);
    if (!spec.picksColumns) checkPartComesFirst(sniffed);
  }
  const names = [...spec.names, ...quantities.map(({ name }) => name)];
  const isComputed = edge.some(isFormula) || quantities.length > 0;
  const nameType = commonType(edge.map((value) => formulas.typeOf(value)));
  const types = [
    ...spec.names.map((name) => (name === 'steps' ? INT64 : nameType)),
    ...quantities.map(() => LATE_DECIMAL),
  ];
  const sampleNames = async () => (await formulas.sample(edge[0])).cells;
  const cells = names.map((name, place) =>
    madeColumn(place, name, types[place].fromText ? undefined : types[place], sampleNames),
  );
  const shaped = hasShaping(spec) ? await planFinishOfCells(cells, spec, formulas, out) : undefined;
  // An edge is stored as two names with a tab between them. The names can be stored in the output's spelling only if
  // that spelling leaves no tab inside a name. Components need plain names, as quotes would change the byte order that
  // picks a component's name.
  const needsCells = typed || isComputed || shaped || spec.ancestry.goal === 'components';
  const isTsvToTsv = !needsCells && dialect.delimiter === '\t' && keepsBytes(dialect, out.spelling);
  const spelling = isTsvToTsv ? out.spelling : CELLS;
  const escapesTabs = isTsvToTsv && quotingOf(dialect) === 'csv';
  const fields = [{ ranges: rangesOf(key), spelling, filler: '' }];
  const scan = scanOf({ ...sniffed, dialect: { ...dialect, escapesTabs } }, spec, fields);
  return {
    job: { spelling: shaped ? out.spelling : spelling, finish: shaped?.finish },
    table: isComputed
      ? await computedEdges(
          source,
          edge,
          quantities.map(({ value }) => value),
          formulas,
        )
      : scan,
    scan,
    names: shaped?.names ?? names,
    types: shaped?.types ?? types,
    hasHeader: sniffed.writesHeader || shaped?.isRenamed,
    notes: [],
    filters: shaped?.filters,
  };
}

/**
 * Plans the scan of a self-join's table where expressions compute its cells. Each row is read as one field, which has
 * the child, the parent and the `further` values, with tabs between them.
 */
async function computedEdges(
  source: BoundTable,
  edge: PlanValue[],
  further: PlanValue[],
  formulas: Formulas,
): Promise<JobTable> {
  const fields = (await Promise.all([...edge, ...further].map((value) => formulas.asFormula(value)))).map(plainCell);
  const { table } = await planReading(source, { key: edge, fields, conditions: [] }, formulas);
  const computing = table.computing && { ...table.computing, cellSeparator: '\t' };
  return { ...table, fields: table.fields.slice(0, 1), computing };
}
