// The names with which --prefix-tables starts the columns of each table.
import type { ByteText } from '../base/text.js';
import { sideName } from './join-types.js';

/**
 * Returns a different name for each table. `names` are those that the tables have anyway, from --as or from their
 * files. Tables that share one go by what tells their `paths` apart, so `s1/counts.tsv` is `s1`, and `run.1.tsv` is
 * `run_1`.
 */
export function distinctTableNames(names: (ByteText | undefined)[], paths: ByteText[]): ByteText[] {
  const given = names.map((name, table) => name ?? sideName(table));
  const namesakes = [...given.keys()].filter((table) => isRepeated(given, table));
  const parts = namesakes.map((table) => paths[table].split('/').filter((part) => !/^\.*$/.test(part)));
  const folders = withoutSharedEnd(withoutSharedStart(parts.map((own) => own.slice(0, -1))));
  const files = withoutSharedEnd(parts.map((own) => (own.at(-1) ?? '').split('.')));
  for (const [at, table] of namesakes.entries())
    given[table] = [...folders[at], ...files[at]].join('_') || given[table];
  return given.map((name, table) => (isRepeated(given, table) ? `${name}_${table + 1}` : name));
}

const isRepeated = (names: ByteText[], at: number): boolean =>
  names.indexOf(names[at]) !== names.lastIndexOf(names[at]);

function withoutSharedStart(lists: ByteText[][]): ByteText[][] {
  let shared = 0;
  while (lists.length > 0 && lists.every((list) => shared < list.length && list[shared] === lists[0][shared])) shared++;
  return lists.map((list) => list.slice(shared));
}

const withoutSharedEnd = (lists: ByteText[][]): ByteText[][] =>
  withoutSharedStart(lists.map((list) => list.toReversed())).map((list) => list.toReversed());
