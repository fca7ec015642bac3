// A table with no objects shows none of its columns, yet the types promise them as null in an outer join's rows. As
// their names exist only in the type checker, such a row answers for every name that it lacks.
import type { Request } from '../../options/options.js';

/** Says whether the result would have every column of some table in rows to which that table adds nothing. */
export function showsMissingRows({ kind, options }: Request): boolean {
  if (kind !== 'join') return false;
  const { select = '*', with: steps = [] } = options;
  const isOuter = [options, ...steps].some(
    ({ type = '', update, agg }) => agg === undefined && (update || /left|right|full|outer/i.test(type)),
  );
  return isOuter && /(^|[,.])\s*\*\s*(,|$)/.test(String(select));
}

/** The row keeps its own properties and its prototype, so it prints and compares as before. */
export const withAnyColumn = (row: object, missing: unknown): object =>
  new Proxy(row, { get: (own, name) => (typeof name === 'symbol' || name in own ? Reflect.get(own, name) : missing) });
