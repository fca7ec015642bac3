// Checks the options that say how one table is read, and makes its `TableSpec`.
import { usageError } from '../base/errors.js';
import { type ByteText, toByteText } from '../base/text.js';
import { parseDelimiter } from '../formats/delimited/delimiter.js';
import { type FormatName, INPUT_FORMATS } from '../formats/registry.js';
import { isName } from '../rules/columns.js';
import { camelCase, formsOf } from './forms.js';
import type { JoinOptions, TableOptions } from './options.js';
import { plainOptions } from './plain-options.js';
import type { Settings } from './settings.js';
import type { TableSpec } from './spec.js';
import { suggest } from './suggest.js';
import { ESCAPES } from './table.js';
import { oneOf, wholeNumber } from './values.js';

const MOST_SKIPPED_LINES = 100_000;

const SEPARATORS: Partial<Record<FormatName, string>> = { csv: ',', tsv: '\t' };

const BACKSLASHES = { backslash: true, spark: 'in quotes', none: false } as const;

/** The options that only some formats have. When one is given for all tables, the tables of other formats ignore it. */
const OF_SOME_FORMATS = ['delimiter', 'skip', 'comment', 'names', 'literal-quotes', 'csv-quotes', 'escape', 'sheet'];

interface OwnOptions {
  values: TableOptions;
  /** Returns the flag that gave an option its value, such as --skip or --left-skip, for use in messages. */
  flag(name: string): string;
}

/**
 * Collects the options of one table. The --left- flags apply to the first table, and the --right- flags to all others.
 * Either overrides the flag with no prefix.
 */
export function optionsOfTable(options: JoinOptions, table: number): OwnOptions {
  const values: Record<string, unknown> = {};
  const flags = new Map<string, string>();
  for (const { name, base, option, side } of formsOf('join', 'library')) {
    const value = options[camelCase(name) as keyof JoinOptions];
    if (value === undefined || !option.sides || (side && (side === 'left') !== (table === 0))) continue;
    values[camelCase(base)] = Array.isArray(value) ? (value[table] ?? value[0]) : value;
    flags.set(base, `--${name}`);
  }
  return { values, flag: (name) => flags.get(name) ?? `--${name}` };
}

export function tableSpec(
  own: OwnOptions,
  keying: Pick<TableSpec, 'key' | 'keyIsGiven' | 'trim'>,
  settings: Settings,
): TableSpec {
  const { values, flag } = own;
  const { delimiter, comment } = values;
  if (comment !== undefined && !/^[^\r\n]+$/.test(comment)) {
    throw usageError(
      `${flag('comment')} is empty or holds a line break`,
      "Give the text that comment lines start with, such as '#'.",
    );
  }
  const names = namesOf(own);
  const headerSaid = names ? false : values.header;
  const format = values.format === undefined ? undefined : oneOf(values.format, INPUT_FORMATS, flag('format'));
  return {
    ...plainOptions('table', values),
    format,
    ownFlags: Object.fromEntries(
      OF_SOME_FORMATS.filter((name) => isOwnForm(own, name)).map((name) => [name, flag(name)]),
    ),
    ...keying,
    ...quotingOf(own),
    names,
    headerSaid,
    startsWithData: values.header === false,
    header: headerSaid ?? keying.key.some(isName),
    delimiter: delimiter === undefined ? format && SEPARATORS[format] : parseDelimiter(delimiter),
    skip: wholeNumber(values.skip ?? 0, flag('skip'), 0, MOST_SKIPPED_LINES),
    comment: comment === undefined ? undefined : toByteText(comment),
    backslash: values.escape === undefined ? undefined : BACKSLASHES[oneOf(values.escape, ESCAPES, flag('escape'))],
    unmatchedPath: values.unmatched,
    edges: false,
    maxRowBytes: settings.maxRowBytes,
    suggest,
  };
}

const isOwnForm = ({ flag }: OwnOptions, name: string): boolean => flag(name) !== `--${name}`;

/**
 * Decides how a table's quotes are read. If both --literal-quotes and --csv-quotes apply to it, the one that was given
 * with a --left- or --right- prefix wins.
 */
function quotingOf(own: OwnOptions) {
  const { literalQuotes = false, csvQuotes = false } = own.values;
  if (!literalQuotes || !csvQuotes) return { literalQuotes, csvQuotes };
  const [literal, csv] = [isOwnForm(own, 'literal-quotes'), isOwnForm(own, 'csv-quotes')];
  if (literal !== csv) return { literalQuotes: literal, csvQuotes: csv };
  throw usageError(
    `${own.flag('literal-quotes')} and ${own.flag('csv-quotes')} read quotes in opposite ways`,
    'Choose one of them for each table.',
  );
}

function namesOf(own: OwnOptions): ByteText[] | undefined {
  const { values, flag } = own;
  if (values.names === undefined) return undefined;
  if (values.header && isOwnForm(own, 'header')) {
    throw usageError(
      `${flag('names')} is for a table with no header line, and ${flag('header')} says that it has one`,
      `To replace the header, give ${flag('names').replace('names', 'skip')} 1 in place of ${flag('header')}.`,
    );
  }
  const names = parseNames(values.names);
  if (names.every((name) => !/[\0-\x1f]/.test(name)) && names.some((name) => name !== '')) return names;
  throw usageError(
    `${flag('names')} has no name, or one with a control character`,
    'Give names with commas between them, such as id,city.',
  );
}

/**
 * Parses --left-names or --right-names. A name that holds a comma is in double quotes, and digits are a name, not a
 * number.
 */
function parseNames(list: string): ByteText[] {
  const items = `,${list}`.matchAll(/,(?:\s*"((?:[^"]|"")*)"\s*(?=,|$)|([^,]*))/g);
  return [...items].map(([, inQuotes, bare]) => toByteText(inQuotes?.replaceAll('""', '"') ?? bare.trim()));
}
