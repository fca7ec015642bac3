// Finds the columns that a job reads, from its options alone. The columns are needed before a table is opened, for two
// reasons. An empty list of objects has no columns of its own, so it is given those of its key. And where another job
// is a table, the blank cells that it read from text have to become nulls in these columns.
import { type ByteText, toByteText } from '../base/text.js';
import { columnsIn, nodesOf, type Syntax } from '../expressions/syntax.js';
import { asExpression, parseConditions } from '../options/expressions.js';
import { partsOfKeep } from '../options/join-spec.js';
import type { JoinOptions, OptionsOfStep, Request } from '../options/options.js';
import { conditionsIn } from '../options/ordered-spec.js';
import { allTables } from '../options/steps.js';
import { isText } from '../options/value-types.js';
import { readsAsExpression } from '../plan/bind-items.js';
import { nameIn, nameOfTable, parseColumn, splitOuterPair, splitRenaming } from '../rules/column-items.js';
import { type ColumnRef, isName, parseColumns } from '../rules/columns.js';

/** In a list of columns, this number stands for all of the table's columns. */
export const EVERY_COLUMN = -1;

/**
 * Returns the key columns of a table, which is given by its position in the whole chain. The first table is assumed to
 * have the left key of every step.
 */
export function keyColumns(request: Request, table: number): ColumnRef[] {
  if (request.kind === 'self-join') {
    const { child = 1, parent = 2, label, multiply, agg } = request.options;
    const aggregated = itemsIn([agg], '--agg').flatMap((item) => columnsOfExpression(item) ?? []);
    return [...itemsIn([child, parent, label, multiply]).flatMap(columnsOfKey), ...aggregated];
  }
  const { inputs, options } = request;
  const steps = options.with ?? [];
  if (table >= inputs.length) return columnsOfSide(steps[table - inputs.length], 1, options);
  const later = table === 0 ? steps.flatMap((step) => columnsOfSide(step, 0, options)) : [];
  const all = [...columnsOfSide(options, table, options), ...later];
  return all.length > 0 || options.type === 'cross' ? all : [0];
}

/**
 * Returns the columns of a table in which the difference between a null and an empty string may matter. Those are its
 * own key, the left keys of later steps, whatever an expression reads or groups by, and all columns of an update or a
 * diff.
 */
export function possibleKeyColumns(request: Request, table: number, tableName?: string): ColumnRef[] {
  const own = keyColumns(request, table);
  if (request.kind === 'self-join') return own;
  if (request.kind === 'diff') return [EVERY_COLUMN];
  const { inputs, options } = request;
  const steps = options.with ?? [];
  const step: OptionsOfStep | undefined = steps[table - inputs.length];
  if (table > 0 && (step?.update ?? options.update)) return [EVERY_COLUMN];
  const later = steps.slice(Math.max(table - inputs.length + 1, 0)).flatMap((next) => columnsOfSide(next, 0, options));
  const name = (step ?? (table === inputs.length - 1 ? options : {})).as ?? nameOfTable(tableName ?? '');
  const prefixes = [table === 0 ? 'left' : 'right', name ?? []].flat().map((word) => toByteText(`${word}.`));
  const all = [...own, ...[...later, ...computedFrom(options)].filter(isName)];
  const picked = prefixes.flatMap((prefix) =>
    all.filter(isName).flatMap((item) => (item.startsWith(prefix) ? parseColumn(item.slice(prefix.length)) : [])),
  );
  return [...all, ...picked];
}

/** Returns the column names that options other than the keys use, without any table prefix or `as` clause. */
export function shapedColumns(request: Request): ByteText[] {
  // The column names that the options use are needed only for tables of JavaScript objects, so a join of files skips
  // parsing them.
  if (request.kind === 'self-join' || allTables(request).every(isText)) return [];
  const { options } = request;
  const steps = [options, ...(options.with ?? [])];
  const names = [
    ...allTables(request).map((table) => nameOfTable(Object(table).name ?? '')),
    ...steps.map((step) => step.as),
  ];
  const naming = { names: names.map((name) => name && toByteText(name)), isChain: steps.length > 1 };
  const picked = itemsIn([options.select, options.drop], '--select').filter((item) => !columnsOfExpression(item));
  // A condition may use a name that `as` defines. Adding a null column of that name would hide the renamed one.
  const newNames = itemsIn([options.select, ...steps.map(({ agg }) => agg)], '--select')
    .filter(isName)
    .flatMap((item) => {
      const { source = item, name } = splitRenaming(item) ?? {};
      return name === undefined || columnsOfExpression(source)?.includes(name) ? [] : name;
    });
  const excluded: ColumnRef[] = [...newNames, ...conditionsOf(options).flatMap(nodesOf).flatMap(likelyTexts)];
  const read = computedFrom(options).filter((column) => !excluded.includes(column));
  // Names with a dot are left out, because they may refer to a field inside another table's column.
  return [...new Set([...picked, ...read].flatMap((item) => nameIn(item, naming)?.name ?? []))].filter(
    (name) => !/[.*]/.test(name),
  );
}

/**
 * Returns the names that were probably meant as strings, as in `city = Oslo` or `city = "Oslo"`. If such a name were
 * taken for a column of nulls, the condition would silently drop every row.
 */
const likelyTexts = (node: Syntax): ColumnRef[] =>
  node.kind === 'call' && /^(?:!?=|in|i?like|is distinct from|starts_with|contains|regexp_matches)$/.test(node.name)
    ? node.args.slice(1).flatMap((operand) => (operand.kind === 'column' ? operand.name : []))
    : [];

const conditionsOf = (options: JoinOptions): Syntax[] => [
  ...parseConditions(options.where, '--where'),
  ...parseConditions(options.leftWhere, '--left-where'),
  ...[options, ...(options.with ?? [])].flatMap(({ rightWhere }) => parseConditions(rightWhere, '--right-where')),
];

/** Returns the columns that the conditions, the aggregates, the groups and the computed columns of a join read. */
function computedFrom(options: JoinOptions): ColumnRef[] {
  const steps = [options, ...(options.with ?? [])];
  return [
    ...conditionsOf(options)
      .flatMap(columnsIn)
      .map(({ name }) => name),
    ...itemsIn([options.select], '--select').flatMap((item) => columnsOfExpression(item) ?? []),
    ...itemsIn(
      steps.map(({ agg }) => agg),
      '--agg',
    ).flatMap((item) => columnsOfExpression(item) ?? []),
    ...itemsIn([options.groupBy], '--group-by').flatMap((item) => columnsOfExpression(item) ?? item),
  ];
}

/**
 * Returns the columns that an item reads, or undefined if it is no expression. `Price (USD)` counts as a plain name.
 */
function columnsOfExpression(item: ColumnRef): ColumnRef[] | undefined {
  const source = (isName(item) && splitRenaming(item)?.source) || item;
  const syntax = /^\s*[A-Z][a-z][\w ]* \(/.test(String(source)) ? undefined : asExpression(source);
  return syntax && columnsIn(syntax).map(({ name }) => name);
}

function columnsOfSide(step: OptionsOfStep, table: number, run: JoinOptions): ColumnRef[] {
  const ofSide = (pair: ByteText): ByteText => splitOuterPair(pair)[0]?.[Math.min(table, 1)] ?? pair;
  const shared = [step.on].flat();
  const own = table === 0 ? step.leftOn : step.rightOn;
  const keys = itemsIn([own ?? shared[table] ?? shared[0]]).flatMap((item) => {
    const text = isName(item) && own === undefined ? ofSide(item) : item;
    if (text === item) return columnsOfKey(item);
    // One half of a `left=right` pair may still be in quotes, and is then a name whatever characters it holds.
    const column = parseColumn(String(text).trim());
    return column === String(text).trim() ? columnsOfKey(column) : column;
  });
  const ordered = conditionsIn(step).map(([, columns]) => ofSide(columns));
  const keptBy = table === 0 ? undefined : partsOfKeep(step.rightKeep ?? run.rightKeep ?? '').column;
  return [...keys, ...itemsIn([...ordered, keptBy]).flatMap(columnsOfKey)];
}

/** Returns the columns that one item of a key reads. No header is known yet, so `order-id` is taken for a name. */
function columnsOfKey(item: ColumnRef): ColumnRef[] {
  const columns = (isName(item) && (readsAsExpression(item) || /[*|]/.test(item)) && columnsOfExpression(item)) || [
    item,
  ];
  return columns.map((column) => (isName(column) ? column.replace(/^(left|right)\./, '') : column));
}

const itemsIn = (lists: (string | number | undefined)[], option = 'the key'): ColumnRef[] =>
  lists.flatMap((list) => (list ? parseColumns(String(list), option) : []));
