// Parses --agg and --group-by, and refuses the options that cannot be combined with them.
import { usageError } from '../base/errors.js';
import { type ByteText, shown } from '../base/text.js';
import { columnsIn, type Syntax } from '../expressions/syntax.js';
import { splitRenaming } from '../rules/column-items.js';
import { type ColumnRef, isName, parseColumns } from '../rules/columns.js';
import type { JoinType } from '../rules/join-types.js';
import { columnsOfItem, parsed } from './expressions.js';
import type { JoinOptions } from './options.js';

/** One column of --agg. Without `as`, the column's name is the text of its expression. */
export interface AggItem {
  syntax: Syntax;
  name: ByteText;
}

export interface AggregateSpec {
  agg?: AggItem[];
  groupBy?: ColumnRef[];
}

/** The options that cannot be given with --agg, because each makes a left row use only one of its matches. */
const RIVALS = { asOf: 'as-of', rightKeep: 'right-keep', oneToOne: 'one-to-one', update: 'update' } as const;

export function aggregateSpec(options: JoinOptions, type: JoinType, tables: number): AggregateSpec {
  const groupBy = options.groupBy === undefined ? undefined : parseColumns(String(options.groupBy), '--group-by');
  if (options.agg === undefined) return { groupBy };
  checkAgg(options, type, tables);
  const agg = parseColumns(String(options.agg), '--agg').map((item) => {
    const text = isName(item) ? item : `#${item + 1}`;
    const { source = text, name = text.trim() } = splitRenaming(text) ?? {};
    return { syntax: parsed(source, '--agg'), name };
  });
  const repeated = agg.find(({ name }, place) => agg.findIndex((other) => other.name === name) < place);
  if (repeated) throw usageError(`--agg gives two columns the name ${shown(repeated.name)}`, 'Rename one of them.');
  return { agg, groupBy };
}

/** Returns the columns that --agg and --group-by read. If any is given by name, the tables must have headers. */
export const columnsOfAggregates = ({ agg = [], groupBy = [] }: AggregateSpec): ColumnRef[] => [
  ...agg.flatMap(({ syntax }) => columnsIn(syntax).map(({ name }) => name)),
  ...groupBy.flatMap(columnsOfItem),
];

function checkAgg(options: JoinOptions, type: JoinType, tables: number): void {
  if (tables > 2) {
    throw usageError(
      '--agg needs exactly one right table, and there are more',
      "Give each table a step of its own: mrjoin join A --with B --on KEY --agg '…' --with C --on KEY --agg '…'",
    );
  }
  if (type !== 'inner' && type !== 'left') {
    throw usageError(
      `--agg gives each left row once, so the type must be inner or left, and it is ${type}`,
      'Give --type left to keep the rows that have no partner. To sum up the left rows of each right row, swap the tables.',
    );
  }
  const rival = (Object.keys(RIVALS) as (keyof typeof RIVALS)[]).find((name) => options[name]);
  if (rival === undefined) return;
  throw usageError(
    `--agg sums up all of a row's partners, and --${RIVALS[rival]} takes just one of them`,
    'Leave one of them out. To sum up the joined rows, give --group-by.',
  );
}
