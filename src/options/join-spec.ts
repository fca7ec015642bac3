import { usageError } from '../base/errors.js';
import { counted } from '../base/text.js';
import { type ColumnRef, checkKeyLengths, columnsNamed, isName, parseColumns } from '../rules/columns.js';
import { type JoinType, parseJoinType } from '../rules/join-types.js';
import { parseQualified } from '../rules/layout.js';
import { commonSpec } from './common-spec.js';
import type { JoinOptions } from './options.js';
import type { Settings } from './settings.js';
import type { JoinSpec, TableSpec } from './spec.js';
import { CARDINALITIES } from './table.js';
import { optionsOfTable, tableSpec } from './table-spec.js';
import { oneOf } from './values.js';

/** The mapper has a tag for each. */
export const MOST_TABLES = 20;

const TWO_TABLES_ONLY = ['leftOn', 'rightOn', 'validate', 'unmatchedLeft', 'unmatchedRight'] as const;

export function joinSpec(count: number, options: JoinOptions, settings: Settings): JoinSpec {
  if (count < 2 || count > MOST_TABLES) {
    throw usageError(
      `a join takes 2 to ${MOST_TABLES} tables, and got ${count}`,
      'Name a left and a right table. Quote a glob.',
    );
  }
  const type = parseJoinType(options.type ?? options.properties?.joinType ?? 'inner');
  if (count > 2) checkManyTables(type, options);
  const keyCount = [options.on].flat().length;
  if (keyCount !== 1 && keyCount !== count) {
    throw usageError(
      `--on is given ${counted(keyCount, 'time')} for ${count} tables`,
      'Give it once for all, or once for each table. A composite key has commas: --on year,month',
    );
  }
  const select = options.select === undefined ? undefined : parseColumns(String(options.select), '--select');
  const validate = oneOf(options.validate ?? 'm:m', CARDINALITIES, '--validate').split(':');

  const tables = Array.from({ length: count }, (_, table): TableSpec => {
    const own = optionsOfTable(options, table);
    const key = parseColumns(String(own.values.on ?? 1), own.flag('on'));
    const spec = tableSpec(own, { key, keyIsGiven: own.values.on !== undefined, trim: options.trim }, settings);
    if (!spec.header && !spec.names && key.some(isName)) {
      const side = table === 0 ? 'left' : 'right';
      throw usageError(
        `the ${side} key has a name, but its table has no header`,
        `Give --${side}-on a column number, or name the columns with --${side}-names.`,
      );
    }
    return { ...spec, unique: validate[table] === '1' };
  });
  checkKeyLengths(tables.map(({ key }) => key));

  const { coalesce, pad } = options;
  const keyForEachTable = keyCount > 1 && (options.leftOn ?? options.rightOn) === undefined;
  return {
    ...commonSpec(options),
    kind: 'join',
    type,
    tables: withImpliedHeaders(tables, select),
    select,
    coalesce,
    pad,
    keyForEachTable,
  };
}

/** A name that must come from some header line says that every table has one, but for those said to have none. */
function withImpliedHeaders(tables: TableSpec[], select: ColumnRef[] = []): TableSpec[] {
  const needsHeader = (item: ColumnRef): boolean => {
    const { table, column } = parseQualified(item) ?? { table: undefined, column: item };
    const candidates = tables.filter((_, index) => (table ?? index) === index);
    return isName(column) && !candidates.some(({ names = [] }) => columnsNamed(column, names).length > 0);
  };
  const isImplied = tables.some(({ key, names }) => !names && key.some(isName)) || select.some(needsHeader);
  return tables.map((table) =>
    isImplied && !table.header && table.headerSaid === undefined
      ? { ...table, header: true, headerIsImplied: true }
      : table,
  );
}

function checkManyTables(type: JoinType, options: JoinOptions): void {
  if (!['inner', 'left', 'full'].includes(type)) {
    throw usageError(`a ${type} join takes two tables`, 'Three or more tables join as inner, left or full.');
  }
  const misplaced = TWO_TABLES_ONLY.find((name) => options[name] !== undefined);
  if (misplaced === undefined) return;
  throw usageError(
    `--${misplaced.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`)} speaks of a left and a right table, and there are more`,
    misplaced.endsWith('On') ? 'Give --on once for each table, in order.' : 'Join two tables at a time to use it.',
  );
}
