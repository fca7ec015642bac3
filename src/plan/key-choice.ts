// Decides a join's headers and key when the options do not give them, and refuses a key that could be read in two ways.

import { JoinError, usageError } from '../base/errors.js';
import { type ByteText, shown } from '../base/text.js';
import { nameLikeness } from '../formats/delimited/column-words.js';
import { columnList, noHeaderOption, optionFor } from '../formats/delimited/remedies.js';
import type { SniffedTable } from '../formats/delimited/sniff.js';
import { columnsOfItem } from '../options/expressions.js';
import type { JoinSpec, TableSpec } from '../options/spec.js';
import { columnsNamed, isName, looseName } from '../rules/columns.js';
import { type FirstRows, hasNames, headerOptions, namesOf } from './first-rows.js';

const MOST_NAMES_SHOWN = 12;

/**
 * The error for a join that was given no key. Its advice has two parts. The first, `byNames`, is replaced if a likely
 * key is later found by sampling the tables. The second, `otherwise`, is always shown.
 */
export class NoKeyError extends JoinError {
  constructor(
    reason: string,
    byNames: string,
    readonly otherwise: string,
  ) {
    super('USAGE', reason, `${byNames}\n  ${otherwise}`);
  }
}

/** Returns the tables' options, with a header for each table that turns out to have one. */
export function withHeadersFound(tables: FirstRows[], spec: JoinSpec): TableSpec[] {
  const said = tables.map(({ options }) => options);
  const filled = tables.filter(({ start, options }) => !start.empty || options.names);
  const isNamed = (table: FirstRows): boolean => hasNames(table) || table.options.header;
  for (const table of filled) checkImpliedHeader(table, said, spec);
  const isKeyGiven = said.some(({ keyIsGiven }) => keyIsGiven);
  // A top row that starts with the prefix of --comment is dropped even if it looks like a header, unless no key was
  // given and the tables' column names are needed to find one.
  const isDropped = ({ top, options }: FirstRows): boolean => Boolean(top?.comment) && !options.header;
  const needsNames = !isKeyGiven && filled.every(isNamed);
  if (!filled.some((table) => isNamed(table) && (needsNames || !isDropped(table)))) return said;

  const keyNames = filled.map((table) => table.options.key.map((column) => namesOf(table)[Number(column)] ?? ''));
  const spellings = new Set(keyNames.map((names) => names.map(looseName).join('\t')));
  const agree = filled.every(isNamed) && spellings.size === 1 && keyNames[0].every((name) => name.trim() !== '');
  if (isKeyGiven) {
    const isOpen = agree && filled.length === tables.length && said.every(({ header, names }) => !header && !names);
    return isOpen ? tables.map(withHeader) : said;
  }
  // If the options give every table a header or column names, `checkKeys` compares the key columns' names later, after
  // sniffing. Sniffing may find that a supposed header is a line of notes, which needs a different error.
  if (filled.length === tables.length && said.every(({ header, names }) => header || names)) return said;
  if (!agree)
    throw noKey(
      filled.filter(isNamed),
      filled.filter((table) => !isNamed(table)),
    );
  return tables.map((table) => (filled.includes(table) ? withHeader(table) : { ...table.options, key: keyNames[0] }));
}

/**
 * Returns the table's options with a header, and with the key given by name, so that the header is found even below
 * lines of notes.
 */
function withHeader({ options, top }: FirstRows): TableSpec {
  if (!top || options.header) return options;
  const isUnique = (name: ByteText): boolean => columnsNamed(name, top.cells).length === 1;
  const names = options.key.map((column) => top.cells[Number(column)]);
  return { ...options, header: true, key: names.every(isUnique) ? names : options.key };
}

/**
 * Refuses to drop a first row that may be data, when its table has a header only because an option named a column of
 * another table.
 */
function checkImpliedHeader({ start, options, top, verdict }: FirstRows, all: TableSpec[], spec: JoinSpec): void {
  if (!top || !options.header || !options.headerIsImplied || verdict === 'header') return;
  if (verdict === 'unclear' && namesAny(spec, top.cells)) return;
  const { side } = options;
  const others = all.some(({ key }) => key.some(isName)) ? "another table's key" : '--select';
  throw new JoinError(
    'BAD_FILE',
    `a name in ${others} implies a header here too, but this line ${verdict === 'data' ? 'looks like' : 'may be'} data: ${shown(top.text)}`,
    `Give ${noHeaderOption(side)} if it is data, or ${optionFor(side, 'header')} if it is the header.`,
    { file: start.file, line: top.line },
  );
}

/**
 * Tells whether any option names one of these cells as a column, including in forms such as `left.name` and `name as
 * alias`.
 */
function namesAny({ select = [], drop = [], keep, ordered, mentioned }: JoinSpec, cells: ByteText[]): boolean {
  const items = [
    ...select,
    ...drop,
    keep?.column ?? 0,
    ...(keep?.columns ?? []),
    ...(ordered?.columns.flat() ?? []),
    ...mentioned,
  ];
  const names = [...items, ...items.flatMap(columnsOfItem)].filter(isName).flatMap((item) => {
    const [column] = item.split(/ as /i);
    return [item, column, column.replace(/^[^.:]*[.:]/, '').replaceAll('"', '')];
  });
  return names.some((name) => columnsNamed(name, cells).length > 0);
}

interface Named {
  file: string;
  names: ByteText[];
}

function noKey(named: FirstRows[], unnamed: FirstRows[]): JoinError {
  const headers = named.map((table) => ({ file: table.start.file, names: namesOf(table) }));
  if (unnamed.length === 0) {
    const isGuess = named.every(({ options }) => !options.header && !options.names);
    return differentFirstNames(headers, isGuess);
  }
  const [{ file, names }] = headers;
  const { names: given, header } = named[0].options;
  const sides = given ? '' : ` ${headerOptions(named[0])} ${noHeaderOption(unnamed[0].options.side)}`;
  return new NoKeyError(
    `no key is given, and ${file} ${header || given ? 'has' : 'seems to have'} column names but ${unnamed[0].start.file} does not`,
    `To join its ${shown(names[0] ?? '')} to the other's column 1, give --on 1${sides}`,
    'Give --on 1 --header if all have headers, or --no-header if the first rows are data.',
  );
}

function differentFirstNames(headers: Named[], isGuess: boolean): JoinError {
  // To keep the error short, tables after the first two are listed only if their first column has a name not yet seen.
  const firsts = headers.map(({ names }) => names[0]);
  const examples = headers.filter((_, table) => table < 2 || firsts.indexOf(firsts[table]) === table).slice(0, 5);
  const starts = examples.map(({ file, names }) => `${shown(names[0] ?? '')} in ${file}`).join(', ');
  const shared = headers[0].names.filter(
    (name) => name.trim() !== '' && headers.every(({ names }) => columnsNamed(name, names).length > 0),
  );
  const listed = (names: ByteText[]): string =>
    names.slice(0, MOST_NAMES_SHOWN).map(shown).join(', ') + (names.length > MOST_NAMES_SHOWN ? ', …' : '');
  const likeliest = shared.find((name) => nameLikeness(name) === 2) ?? shared[0];
  const byName =
    shared.length > 0
      ? `The tables share ${listed(shared)}. Give the key, such as --on ${columnList([likeliest])}`
      : `The tables share no name. Give ${headers.length > 2 ? '--on once for each' : '--on LEFT=RIGHT'}, from ` +
        examples.map(({ names }) => listed(names)).join('; and from ');
  return new NoKeyError(
    `no key is given, and the headers do not start with the same name: ${starts}`,
    byName,
    `If column 1 is meant, give --on 1${isGuess ? ' --header. If the first rows are data, give --no-header' : ''}.`,
  );
}

export function checkKeys(tables: FirstRows[], sniffed: SniffedTable[], spec: JoinSpec): void {
  const headers = sniffed.flatMap(({ names }, index) => (names ? [{ file: tables[index].start.file, names }] : []));
  if (headers.length < sniffed.length) return;
  const given = spec.tables.findIndex(({ keyIsGiven }) => keyIsGiven);
  const open = spec.tables.findIndex(({ keyIsGiven }) => !keyIsGiven);
  if (given < 0) {
    const firsts = new Set(headers.map(({ names }) => looseName(names[0])));
    if (firsts.size > 1 || firsts.has('')) throw differentFirstNames(headers, false);
  } else if (open >= 0) {
    checkDefaultColumn(headers[given].names[sniffed[given].key[0]], headers[open], tables[open].options);
  } else if (spec.keyForEachTable) checkNotComposite(headers, sniffed, spec);
}

/**
 * Checks a table whose key defaults to column 1 while the other table's key is given. Column 1 must have the given
 * key's name, or be `id`, or be the end of that name, as `code` is of `cityCode`.
 */
function checkDefaultColumn(name: ByteText, { file, names }: Named, { side }: TableSpec): void {
  const [same] = columnsNamed(name, names);
  const first = looseName(names[0]);
  const isPlainKey = first === 'id' || (first !== '' && looseName(name).endsWith(first));
  if (same === 0 || (same === undefined && isPlainKey)) return;
  const option = optionFor(side, 'on');
  throw usageError(
    `no key is given for ${file}, and its first column is ${shown(names[0])}, not ${shown(name)}`,
    `Give ${same === undefined ? '' : `${option} ${columnList([name])}, or `}${option} 1 if column 1 is meant.`,
  );
}

function checkNotComposite(headers: Named[], sniffed: SniffedTable[], { tables }: JoinSpec): void {
  const keys = tables.map(({ key }) => key.filter(isName));
  const all = keys.flat();
  if (all.length < tables.length * tables[0].key.length) return;
  if (new Set(keys.map((key) => key.map(looseName).join('\t'))).size === 1) return;
  if (!headers.every(({ names }) => all.every((name) => columnsNamed(name, names).length > 0))) return;
  const each =
    tables.length === 2
      ? `--left-on ${columnList(keys[0])} --right-on ${columnList(keys[1])}`
      : `${sniffed.map(({ key }) => `--on ${key.map((column) => column + 1).join()}`).join(' ')} --header`;
  throw usageError(
    '--on is repeated, and every table has all of its columns, so it could mean two things',
    `For one key of several columns, give --on ${columnList([...new Set(all)])}\n  For a key for each table, give ${each}`,
  );
}
