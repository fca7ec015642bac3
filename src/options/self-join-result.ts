// Checks the options that say which rows and columns a self-join's result has.
import { usageError } from '../base/errors.js';
import { shown } from '../base/text.js';
import { columnsIn, type Syntax } from '../expressions/syntax.js';
import { nameIn, splitRenaming } from '../rules/column-items.js';
import { type ColumnRef, columnsNamed, isName, parseColumns } from '../rules/columns.js';
import { TREE_COLUMNS } from '../rules/tree.js';
import { type AggItem, aggregateSpec, columnsOfAggregates } from './aggregate-spec.js';
import { columnsOfItem, parseConditions } from './expressions.js';
import type { SelfJoinOptions } from './options.js';

/** The options that go with --tree. */
export interface TreeSpec {
  label?: ColumnRef;
  agg?: AggItem[];
}

export interface SelfJoinResult {
  tree?: TreeSpec;
  /** The column or the expression of --multiply. */
  multiply?: ColumnRef;
  /** The conditions of --where. */
  where: Syntax[];
  select?: ColumnRef[];
  drop?: ColumnRef[];
}

export function selfJoinResult(options: SelfJoinOptions): SelfJoinResult {
  checkOneResult(options);
  const [select, drop] = (['select', 'drop'] as const).map((name) =>
    options[name] === undefined ? undefined : parseColumns(String(options[name]), `--${name}`),
  );
  return {
    where: parseConditions(options.where, '--where'),
    select,
    drop,
    multiply: options.multiply === undefined ? undefined : quantityOf(String(options.multiply)),
    tree: options.tree ? treeSpec(options) : undefined,
  };
}

function quantityOf(given: string): ColumnRef {
  const [quantity, second] = parseColumns(given, '--multiply');
  if (second === undefined) return quantity;
  throw usageError('--multiply takes one column', "To multiply by two, give an expression such as 'qty * yield'.");
}

function treeSpec(options: SelfJoinOptions): TreeSpec {
  const [label, second] = options.label === undefined ? [] : parseColumns(String(options.label), '--label');
  if (second !== undefined)
    throw usageError(
      '--label takes one column',
      `To put two together, give an expression such as "first || ' ' || last".`,
    );
  const { agg } = aggregateSpec({ agg: options.agg }, 'inner', 1);
  const clash = agg?.find(({ name }) => TREE_COLUMNS.some((own) => own === name));
  if (clash)
    throw usageError(`--tree gives a column ${shown(clash.name)} itself`, 'Give the column of --agg another name.');
  return { label, agg };
}

/** Tells whether the options of --tree or --multiply refer to a column of the table by name, which implies a header. */
export function namesOwnColumn({ tree, multiply, where, select = [], drop = [] }: SelfJoinResult): boolean {
  if (!tree) return multiply !== undefined && columnsOfItem(multiply).some(isName);
  const newNames = select.filter(isName).flatMap((item) => splitRenaming(item)?.name ?? []);
  const given = [...TREE_COLUMNS, ...(tree.agg ?? []).map(({ name }) => name), ...newNames];
  const isOwn = (column: ColumnRef): boolean => {
    const { name, table } = nameIn(column, { names: [undefined, 'tree'], isChain: false }) ?? {};
    return name !== undefined && table !== 1 && columnsNamed(name, given).length === 0;
  };
  const ofResult = [
    ...where.flatMap(columnsIn).map(({ name }) => name),
    ...[...select, ...drop].flatMap(columnsOfItem),
  ];
  const ofTable = [...(tree.label === undefined ? [] : columnsOfItem(tree.label)), ...columnsOfAggregates(tree)];
  return ofResult.some(isOwn) || ofTable.some(isName);
}

/** Each of these options asks for a different kind of result, so at most one of them may be given. */
const RESULTS = ['tree', 'components', 'depth', 'closure'] as const;

/** Maps each option to another option that has to be given with it. */
const NEEDS = { label: 'tree', agg: 'tree', multiply: 'closure' } as const;

function checkOneResult(options: SelfJoinOptions): void {
  const isGiven = (name: keyof SelfJoinOptions): boolean => options[name] !== undefined && options[name] !== false;
  const ofRoutes = options.tree || options.components ? (['via', 'distinct'] as const) : [];
  const [first, second] = [...RESULTS, ...ofRoutes].filter(isGiven);
  if (second) throw usageError(`--${first} and --${second} ask for different results`, 'Choose one of them.');
  for (const [name, needed] of Object.entries(NEEDS)) {
    if (isGiven(name as keyof typeof NEEDS) && !isGiven(needed))
      throw usageError(`in a self-join, --${name} goes with --${needed}`, `Add --${needed}, or leave it out.`);
  }
}
