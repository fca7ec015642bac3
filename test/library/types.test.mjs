// The types that ship, as a caller's type checker sees them.
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bash, folderWith, ROOT } from '../support/shell.mjs';

/** A call, and the type of its objects. */
const RESULTS = [
  ["selfJoin(orders, { child: 'id', parent: 'user', components: true })", '{ name: number; component: number }'],
  ["selfJoin('links.csv', { components: true, select: 'component' })", '{ component: string }'],
  [
    "selfJoin('parts.csv', { closure: true, multiply: 'qty' })",
    '{ child: string; ancestor: string; qty: number | bigint | string }',
  ],
  [
    "selfJoin('parts.csv', { closure: true, multiply: 'qty * 2 as n' })",
    '{ child: string; ancestor: string; n: number | bigint | string }',
  ],
  [
    "selfJoin(orders, { tree: true, child: 'id', parent: 'user', agg: 'count(*) as n', drop: 'at' })",
    '{ id: number; user: number; root: number; depth: number; path: string; descendants: number; n: number }',
  ],
  [
    "selfJoin([{ k: 'a' as string | null, up: 'b', path: 1 }], { tree: true, child: 'k', parent: 'up', select: 'root,path,path_tree' })",
    '{ root: string | null; path: number; path_tree: string | null }',
  ],
  ["selfJoin('staff.csv', { tree: true, select: 'depth,name' })", '{ [name: string]: unknown; depth: number | null }'],
  [
    "join(orders, users, { on: 'user=id' })",
    '{ id: number; user: number; at: Date; id_right: number; name: string; vip: boolean | null | undefined }',
  ],
  [
    "join(sales, prices, { on: 'sku', type: 'left' })",
    '{ sku: string; n: bigint; sku_right: string | null; price: number | null }',
  ],
  [
    "join(sales, prices, { on: 'sku', type: 'right' })",
    '{ sku: string | null; n: bigint | null; sku_right: string; price: number }',
  ],
  [
    "join(sales, prices, { on: 'sku', type: 'full', coalesce: true, indicator: 'side' })",
    "{ sku: string; n: bigint | null; price: number | null; side: 'left' | 'right' | 'both' }",
  ],
  ["join(sales, 'prices.parquet', { on: 'sku', type: 'anti' })", '{ sku: string; n: bigint }'],
  [
    "join([sales, prices], { on: 'sku', rightPrefix: 'p_' })",
    '{ sku: string; n: bigint; p_sku: string; p_price: number }',
  ],
  [
    "join(sales, prices, { on: 'sku', type: 'left', fill: 0, drop: 'right.sku' })",
    '{ sku: string; n: bigint; price: number }',
  ],
  ["join(sales, prices, { on: 'sku', type: 'left', fill: '-', select: 'price' })", '{ price: number | string }'],
  [
    "join(sales, prices, { on: 'sku', select: ['left.*', 'right.price as cost'] })",
    '{ sku: string; n: bigint; cost: number }',
  ],
  ["join(sales, prices, { on: 'sku', select: 'n,3-4' })", '{ [name: string]: unknown; n: bigint }'],
  ["join(new Set(sales), cursor(), { on: 'sku', coalesce: true })", '{ sku: string; n: bigint; tags: string[] }'],
  [
    "join(table(sales, { name: 's' }), join(prices, sales, { on: 'sku', type: 'semi' }), { on: 'sku', as: 'p' })",
    '{ sku: string; n: bigint; sku_p: string; price: number }',
  ],
  [
    "join(orders, { type: 'left', with: [{ table: users, on: 'user=id', as: 'buyer', type: 'inner' }, { table: prices, on: 'name=sku' }], drop: ['at', 'vip'] })",
    '{ id: number; user: number; id_buyer: number; name: string; sku: string | null; price: number | null }',
  ],
  ["join([{ k: 1 }], [{ k: 1, v: 'a' }], { on: 'k', select: 'v' })", '{ v: string }'],
  ["join(sales, 'prices.csv', { on: 'sku', type: 'left' })", '{ [name: string]: unknown; sku: string; n: bigint }'],
  ["join('a.csv', 'b.tsv.gz', { on: 'sku', select: 'x' })", '{ [name: string]: string | null }'],
  ["join([sales, prices, 'c.csv'], { on: 'sku' })", '{ [name: string]: unknown; sku: string; n: bigint }'],
  ["join('a.parquet', prices, { on: 'sku' })", 'Row'],
  ["join(process.stdin, Buffer.from(''))", 'Row'],
  ["join(sales, prices, { fuzzy: 'sku', minScore: 0.8, top: 2, select: 'n,score' })", '{ n: bigint; score: number }'],
  ["join(sales, prices, { fuzzy: 'sku', type: 'right', select: 'score' })", '{ score: number | null }'],
  ["join(sales, prices, { fuzzy: 'sku', type: 'semi' })", '{ sku: string; n: bigint }'],
  ["join('a.csv', 'b.csv', { fuzzy: 'name' })", '{ [name: string]: unknown; score: number }'],
  ["join([{ sku: '', score: '' }], prices, { fuzzy: 'sku', select: 'score' })", '{ score: number }'],
  ['join(sales, prices, {} as JoinOptions)', 'Row'],
  ["join('a' as string, { with: [] as StepOptions[] })", 'Row'],
  [
    "join(orders, users, { on: { user: 'id' }, coalesce: true, drop: 'vip' })",
    '{ id: number; user: number; at: Date; name: string }',
  ],
  [
    "join(orders, { with: [{ table: users, on: { user: 'id' } }, { table: prices, on: { name: 'sku' } }], select: 'at, price' })",
    '{ at: Date; price: number }',
  ],
  ["join('a.csv', 'b.csv', { on: { 'any name': 'at all' } })", '{ [name: string]: string | null }'],
  [
    `join(sales, prices, { on: 'sku', type: 'left', agg: "count(*) as offers, sum(price) AS total, max(price) as most, string_agg(sku, ', ') as skus" })`,
    '{ sku: string; n: bigint; offers: number; total: Decimal | null; most: number | null; skus: string | null }',
  ],
  [
    "join('a.csv', { with: [{ table: 'b.csv', on: 'id', agg: ['count(distinct x) as n', 'avg(x) as mean'] }] })",
    '{ [name: string]: unknown; n: number; mean: number | null }',
  ],
  ["join(sales, prices, { on: 'sku', agg: 'count(*)' })", '{ [name: string]: unknown; sku: string; n: bigint }'],
  ["join(sales, prices, { on: 'sku', agg: '' as string })", '{ [name: string]: unknown; sku: string; n: bigint }'],
  [
    "join(sales, prices, { on: 'sku', groupBy: 'sku', select: 'sku, count(*) as lines, sum(n) / count(*) as mean' })",
    '{ sku: string; lines: number; mean: unknown }',
  ],
  [
    `join(sales, prices, { on: 'sku', select: \`cast(price as decimal(9, 2)) as cost, replace(sku, ' as ', ',(') as "a, b"\` })`,
    "{ cost: unknown; 'a, b': string | null }",
  ],
  [
    "join('a.csv', 'b.csv', { on: 'sku', select: 'sku as code, length(sku) as size, qty * price as cost' })",
    '{ code: string | null; size: number | null; cost: unknown }',
  ],
  ["join('a.csv', 'b.csv', { on: 'sku', select: 'qty * price' })", 'Row'],
  ["join('a.csv', 'b.csv', { on: 'sku', select: '' as string })", 'Row'],
  [
    "join('a.csv', 'b.csv', { on: 'sku', select: 'left.*, 3-5, unit price as cost' })",
    '{ [name: string]: string | null }',
  ],
  ["join('a.csv', 'b.csv', { on: 'sku', inferTypes: true })", 'Row'],
  [
    "join(prices, [{ sku: 'a', price: 1, note: '' }], { on: 'sku', update: true })",
    '{ sku: string; price: number; note: string | null }',
  ],
  [
    "join(sales, [{ code: 'a', n: 'many' }], { on: { sku: 'code' }, update: true, type: 'full' })",
    '{ sku: string; n: unknown }',
  ],
  ["join(sales, prices, { type: 'cross' })", '{ sku: string; n: bigint; sku_right: string; price: number }'],
  [
    "join(sales, prices, { on: 'sku', type: 'left', fill: '-', agg: 'count(*) as n, max(sku) as top, first(sku) as one' })",
    '{ sku: string; n: bigint; n_right: number; top: unknown; one: string | null }',
  ],
  ["join(sales, prices, { on: 'sku', groupBy: ['sku', 'price'] })", '{ sku: string; price: number; count: number }'],
  [
    "join(table(sales, { name: 'shop' }), prices, { on: 'sku', prefixTables: true, coalesce: true })",
    '{ sku: string; shop_n: bigint; right_price: number }',
  ],
  [
    "join(sales, { prefixTables: true, with: [{ table: prices, on: 'sku', as: 'list' }] })",
    '{ sku: string; left_n: bigint; sku_list: string; list_price: number }',
  ],
  ["join(table(sales, { name: 'a.b' }), prices, { on: 'sku', prefixTables: true })", 'Row'],
  ["join(prices, 'fixes.csv', { on: 'sku', update: true })", 'Row'],
];

const MISTAKES = [
  "join(sales, prices, { on: 'sku', tpye: 'left' })",
  "join(sales, prices, { type: 'sideways' })",
  "join(sales, { with: [{ table: prices, on: 'sku', select: 'n' }] })",
  "join(sales, { with: [{ on: 'sku' }] })",
  'join([1, 2], prices)',
  "join(orders, users, { on: { usr: 'id' } })",
  "join(orders, users, { on: { user: 'user' } })",
  "join([orders, users], { on: { name: 'id' } })",
  "join(orders, { with: [{ table: users, on: { user: 'id' } }, { table: prices, on: { nmae: 'sku' } }] })",
  "join(orders, users, { on: 'user=id', with: [{ table: prices, on: { name: 'name' } }] })",
];

const CALLER = `import { type Decimal, type Job, type JoinOptions, join, type Row, selfJoin, type StepOptions, table } from 'mrjoin';
interface User { readonly id: number; name: string; vip?: boolean; greet(): void }
declare const users: readonly User[];
declare const orders: { id: number; user: number; at: Date }[];
declare const sales: { sku: string; n: bigint }[];
declare const prices: { sku: string; price: number }[];
declare function cursor(): AsyncGenerator<{ sku: string; tags: string[] }>;
type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
declare function gives<Wanted>(): <Got>(job: Job<Got>, same: Same<Got, Wanted> extends true ? 'same' : Got) => void;
${RESULTS.map(([call, type]) => `gives<${type}>()(${call}, 'same');`).join('\n')}
${MISTAKES.map((call) => `// @ts-expect-error\n${call};`).join('\n')}
`;

test("the objects' type follows the tables and the options", async () => {
  const cwd = folderWith({ 'caller.mts': CALLER });
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(ROOT, join(cwd, 'node_modules/mrjoin'));
  const tsc =
    `node '${ROOT}/node_modules/typescript/bin/tsc' --noEmit --strict --module nodenext --target es2022 ` +
    `--typeRoots '${ROOT}/node_modules/@types' --types node caller.mts`;
  expect(await bash(tsc, { cwd })).toMatchObject({ status: 0, stdout: '' });
});
