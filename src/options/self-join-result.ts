// The options that say which rows and columns a self-join's result has.
import { usageError } from '../base/errors.js';
import type { Syntax } from '../expressions/syntax.js';
import { type ColumnRef, parseColumns } from '../rules/columns.js';
import { parseConditions } from './expressions.js';
import type { SelfJoinOptions } from './options.js';

export interface SelfJoinResult {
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
  return { where: parseConditions(options.where, '--where'), select, drop };
}

/** Each of these options asks for a result of its own kind. */
const RESULTS = ['tree', 'components', 'depth', 'closure'] as const;

/** Each of these options describes the result that another one asks for. */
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
