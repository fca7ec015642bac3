// Checks the options of one join, which may be a step of a chain, and makes its `JoinSpec`.

import { usageError } from '../base/errors.js';
import { counted, quoted, toByteText } from '../base/text.js';
import { columnsIn } from '../expressions/syntax.js';
import { FULLY_SNIFFED_TABLES } from '../formats/delimited/table-start.js';
import { parseColumn, type TableNames } from '../rules/column-items.js';
import { type ColumnRef, checkKeyLengths, isName, parseColumns } from '../rules/columns.js';
import { givesLeftAlone, type JoinType, parseJoinType } from '../rules/join-types.js';
import { type KeyItems, keyOf } from '../rules/key-pairs.js';
import { parseShare } from '../rules/min-match.js';
import { aggregateSpec, columnsOfAggregates } from './aggregate-spec.js';
import { commonSpec } from './common-spec.js';
import { keyColumnOf, parseConditions } from './expressions.js';
import { fuzzySpec } from './fuzzy-spec.js';
import { checkOneToOne } from './one-to-one-spec.js';
import type { JoinOptions } from './options.js';
import { conditionsIn, orderedSpec, valueOptions } from './ordered-spec.js';
import { plainOptions } from './plain-options.js';
import { reportFormatOf } from './report-format.js';
import type { Settings } from './settings.js';
import type { JoinSpec, TableSpec } from './spec.js';
import { CARDINALITIES } from './table.js';
import { optionsOfTable, tableSpec } from './table-spec.js';
import { oneOf } from './values.js';

const USE_WITH = 'For another key in each table, use --with: mrjoin join A --with B --on KEY --with C --on KEY';

const TWO_TABLES_ONLY = [
  'leftOn',
  'rightOn',
  'validate',
  'unmatchedLeft',
  'unmatchedRight',
  'indicator',
  'oneToOne',
  'update',
] as const;

/**
 * Checks the options of one join, and returns its spec. `count` is the join's number of tables. `firstRight` is the
 * position of its right table in the whole chain of joins, from 0.
 */
export function joinSpec(
  count: number,
  options: JoinOptions,
  settings: Settings,
  naming: TableNames,
  firstRight: number,
): JoinSpec {
  checkOneToOne(options);
  const given = options.type ?? options.properties?.joinType ?? (options.update ? 'left' : 'inner');
  const isCross = given.toLowerCase() === 'cross';
  // A cross join with --agg runs as a left join, so that each left row is written even if the right table is empty.
  const type = isCross ? (options.agg === undefined ? 'inner' : 'left') : parseJoinType(given, 'cross');
  if (isCross) checkHasNoKey(options);
  if (options.update) checkUpdate(type, options);
  if (options.prefixTables) checkPrefixTables(options);
  if (count > 2) checkManyTables(type, options);
  const keyCount = [options.on].flat().length;
  if (keyCount !== 1 && keyCount !== count) {
    throw usageError(
      `--on is given ${counted(keyCount, 'time')} for ${count} tables`,
      `Give it once for all, or once for each table. A composite key has commas: --on year,month${count > 2 ? `\n  ${USE_WITH}` : ''}`,
    );
  }
  const validate = oneOf(options.validate ?? 'm:m', CARDINALITIES, '--validate').split(':');
  const ordered = orderedSpec(options);
  const fuzzy = fuzzySpec(options);
  if (options.minMatch !== undefined) parseShare(options.minMatch);
  // The HTML and Excel reports show sample unmatched rows. Right rows are sampled only if the join keeps them whole
  // anyway, and only if an unmatched one is a sign of trouble. In an as-of join, for example, most right rows are
  // unused.
  const wantsRightRows =
    (!(ordered ?? fuzzy) || options.oneToOne) && !givesLeftAlone(type) && options.agg === undefined;
  const sampledTables = count > 2 || reportFormatOf(options.report) === 'json' ? 0 : wantsRightRows ? 2 : 1;

  const ofTables = Array.from({ length: count }, (_, table) => optionsOfTable(options, table));
  const keys = ofTables.map(({ values, flag }): KeyItems => {
    const items =
      values.on === undefined && (ordered || fuzzy || isCross) ? [] : parseColumns(String(values.on ?? 1), flag('on'));
    return { items, isShared: keyCount === 1 && flag('on') === '--on' };
  });
  const tables = ofTables.map((own, table): TableSpec => {
    const isCarried = table === 0 && firstRight > 1;
    const numbers = [firstRight > 1 ? undefined : 0, firstRight + Math.max(table - 1, 0)];
    const sides = numbers.map((number) => ({ table: number, has: () => false }));
    const key = keyOf(keys[table], sides, Math.min(table, 1), naming).map(keyColumnOf);
    const spec = tableSpec(own, { key, keyIsGiven: own.values.on !== undefined, trim: options.trim }, settings);
    if (!isCarried && !spec.header && !spec.names && key.some(isName)) {
      const side = table === 0 ? 'left' : 'right';
      const remedy = `Give --${side}-on a column number, or name the columns with --${side}-names.`;
      throw usageError(
        `the ${side} key has a name, but its table has no header`,
        own.flag('header') === '--header'
          ? `${remedy} If only the other table has no header, give --no-${table === 0 ? 'right' : 'left'}-header in place of --no-header.`
          : remedy,
      );
    }
    return {
      ...spec,
      unique: validate[table] === '1' || (table === 1 && options.update),
      isSampled: table < sampledTables,
      isOneOfMany: count > FULLY_SNIFFED_TABLES && table > 1,
    };
  });
  checkKeyLengths(tables.map(({ key }) => key));

  const [select, drop] = (['select', 'drop'] as const).map((name) =>
    options[name] === undefined ? undefined : parseColumns(String(options[name]), `--${name}`),
  );
  const [prefix, fill, indicator] = [options.rightPrefix, options.fill, options.indicator].map((text) =>
    text === undefined ? undefined : toByteText(text),
  );
  const keep = keepOf(options);
  const aggregates = aggregateSpec(options, type, count);
  const where = parseConditions(options.where, '--where');
  const filters: JoinSpec['filters'] = [
    firstRight === 1 ? parseConditions(options.leftWhere, '--left-where') : [],
    parseConditions(options.rightWhere, '--right-where'),
  ];
  return {
    ...commonSpec(options, !ordered && keep?.column === undefined),
    ...plainOptions('step', options),
    ...aggregates,
    kind: 'join',
    type,
    tables,
    keys,
    keyForEachTable: keyCount > 1 && (options.leftOn ?? options.rightOn) === undefined,
    isCross,
    filters,
    where,
    mentioned: [
      ...[...where, ...filters.flat()].flatMap(columnsIn).map(({ name }) => name),
      ...columnsOfAggregates(aggregates),
    ],
    ordered,
    fuzzy,
    keep,
    select,
    drop,
    prefix,
    fill,
    indicator,
  };
}

/** Splits a value of --right-keep, such as `max:price`. Returns neither part if the value has no valid form. */
export function partsOfKeep(text: string): { which?: string; column?: string } {
  const [, end, extreme, column] = /^(?:(first|last)|(min|max):(.*\S.*))$/is.exec(text) ?? [];
  return { which: end ?? extreme, column };
}

function keepOf(options: JoinOptions): JoinSpec['keep'] {
  const { rightKeep } = options;
  if (rightKeep === undefined) return undefined;
  const { which, column } = partsOfKeep(rightKeep);
  if (which === undefined) {
    throw usageError(`--right-keep ${quoted(rightKeep)} names no row`, 'Give first, last, min:COLUMN or max:COLUMN.');
  }
  return {
    which: oneOf(which, ['first', 'last', 'min', 'max'] as const, '--right-keep'),
    column: column && parseColumn(toByteText(column)),
    columns: column ? keptColumns(column) : [],
    values: { ...valueOptions(options), areHints: conditionsIn(options).length > 0 },
  };
}

/**
 * Parses the columns of --right-keep. Text that is not a valid list, such as `size,` or `5" disk, net`, is one name.
 */
function keptColumns(text: string): ColumnRef[] {
  try {
    if (text.includes(',')) return parseColumns(text, '--right-keep');
  } catch {}
  return [parseColumn(toByteText(text))];
}

function checkPrefixTables({ rightPrefix, update }: JoinOptions): void {
  const other = rightPrefix === undefined ? update && '--update' : '--right-prefix';
  if (!other) return;
  throw usageError(
    `--prefix-tables names each column after its own table, so it takes no ${other}`,
    'Leave one of them out. --as gives a right table another name.',
  );
}

function checkHasNoKey(options: JoinOptions): void {
  const key = (['on', 'leftOn', 'rightOn'] as const).some((name) => options[name] !== undefined);
  const option = key ? 'on' : conditionsIn(options).at(0)?.[0];
  if (option === undefined) return;
  throw usageError(
    `--type cross pairs every left row with every right row, so it takes no --${option}`,
    'Leave one of them out. To keep only some of the pairs, give --where.',
  );
}

function checkUpdate(type: JoinType, options: JoinOptions): void {
  if (type !== 'left' && type !== 'full') {
    throw usageError(
      `--update keeps every left row, and the type is ${options.type}`,
      'Leave --type out, or give --type full to add the new rows too.',
    );
  }
  const option = conditionsIn(options).at(0)?.[0] ?? (options.rightPrefix === undefined ? undefined : 'right-prefix');
  if (option === undefined) return;
  throw usageError(
    `--update matches equal keys and equal column names, so it takes no --${option}`,
    "Leave one of them out. To choose between two cells yourself, give --select 'coalesce(right.price, left.price) as price'.",
  );
}

function checkManyTables(type: JoinType, options: JoinOptions): void {
  if (!['inner', 'left', 'full'].includes(type)) {
    throw usageError(`a ${type} join takes two tables`, 'Three or more tables join as inner, left or full.');
  }
  const misplaced = TWO_TABLES_ONLY.find((name) => options[name] !== undefined) ?? conditionsIn(options).at(0)?.[0];
  if (misplaced === undefined) return;
  throw usageError(
    `--${misplaced.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)} needs exactly two tables, and there are more`,
    misplaced.endsWith('On')
      ? 'Give --on once for each table, in order.'
      : 'To use that option, join the tables one at a time with --with.',
  );
}
