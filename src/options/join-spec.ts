import { usageError } from '../base/errors.js';
import { counted, toByteText } from '../base/text.js';
import { type ColumnRef, checkKeyLengths, isName, parseColumns } from '../rules/columns.js';
import { type JoinType, parseJoinType, sideName } from '../rules/join-types.js';
import { selectsByName } from '../rules/layout.js';
import { MOST_TABLES } from '../tasks/wire.js';
import { commonSpec, parseSkip, readOptions } from './common-spec.js';
import type { JoinOptions } from './options.js';
import { oneOf, type Settings } from './settings.js';
import type { JoinSpec } from './spec.js';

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
  const keys = keysOf(count, options);
  const select = options.select === undefined ? undefined : parseColumns(String(options.select), '--select');
  const header = options.header || keys.flat().some(isName) || selectsByName(select);

  // The left options are the first table's, and the right options those of all the others.
  const sides = keys.map((_, table) => (table === 0 ? 'left' : 'right'));
  const validate = oneOf(options.validate ?? 'm:m', ['1:1', '1:m', 'm:1', 'm:m'], '--validate').split(':');
  const tables = sides.map((side, table) => {
    const names = options[`${side}Names`]?.split(',').map(toByteText);
    const headerSaid = names ? false : (options[`${side}Header`] ?? options.header);
    if (headerSaid === false && !names && keys[table].some(isName)) {
      throw usageError(`the ${side} key has a name, but its table has no header`, `Give --${side}-on a column number.`);
    }
    const ownSkip = options[`${side}Skip`];
    const own = {
      ...options,
      header: headerSaid,
      literalQuotes: options[`${side}LiteralQuotes`] ?? options.literalQuotes,
      csvQuotes: options[`${side}CsvQuotes`] ?? options.csvQuotes,
      escape: options[`${side}Escape`] ?? options.escape,
      delimiter: options[`${side}Delimiter`] ?? options.delimiter,
      skip: ownSkip === undefined ? options.skip : parseSkip(ownSkip, `--${side}-skip`),
    };
    return {
      ...readOptions(own, keys[table], headerSaid ?? header, settings),
      names,
      keyIsGiven: (options[`${side}On`] ?? options.on) !== undefined,
      headerIsImplied: headerSaid === undefined && !keys[table].some(isName),
      encoding: options[`${side}Encoding`] ?? options.encoding,
      unique: validate[table] === '1',
      unmatchedPath: [options.unmatchedLeft, options.unmatchedRight][table],
    };
  });
  return {
    ...commonSpec(options),
    kind: 'join',
    type,
    tables,
    select,
    coalesce: options.coalesce,
    pad: options.pad,
    keyForEachTable: [options.on].flat().length > 1,
  };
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

function keysOf(count: number, { on = 1, leftOn, rightOn }: JoinOptions): ColumnRef[][] {
  const given = [on].flat();
  if (given.length !== 1 && given.length !== count) {
    throw usageError(
      `--on is given ${counted(given.length, 'time')} for ${count} tables`,
      'Give it once for all, or once for each table. A composite key has commas: --on year,month',
    );
  }
  const keys = Array.from({ length: count }, (_, table) => {
    const own = [leftOn, rightOn][table];
    return parseColumns(
      String(own ?? given[table] ?? given[0]),
      own === undefined ? '--on' : `--${sideName(table)}-on`,
    );
  });
  checkKeyLengths(keys);
  return keys;
}
