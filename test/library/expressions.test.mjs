// Expressions, updates and aggregates over tables of objects and over other jobs.
import { describe, expect, test } from 'vitest';
import { library } from '../support/library.mjs';

const { join, table } = library;

const USERS = [
  { id: 1, name: 'Ada', email: 'ada@X.example' },
  { id: 2, name: 'Bo', email: 'bo@y.example' },
];
const ORDERS = [
  { user: 1, qty: 3, price: 2.5, day: new Date('2024-03-01') },
  { user: 1, qty: 1, price: 4, day: new Date('2024-03-05') },
];
const on = { id: 'user' };
const csv = (text) => table(Buffer.from(text), { name: 'lines.csv' });

describe('a table of objects', () => {
  test.each([
    [
      { select: ['round(qty * price, 0) as cost', "concat(name, ', ', qty)"], where: 'cost > 5' },
      { cost: 8, "concat(name, ', ', qty)": 'Ada, 3' },
    ],
    [{ select: 'qty', where: ["day > date '2024-03-02'", "name like 'A%'"] }, { qty: 1 }],
    [{ select: 'coalesce(discount, 0) as off', where: 'deletedAt is null', rightWhere: 'qty = 1' }, { off: 0 }],
    [{ select: 'day + interval 1 day as next', where: 'qty = 1' }, { next: new Date('2024-03-06') }],
  ])('takes %j', async (options, row) => {
    expect(await join(USERS, ORDERS, { on, ...options }).toArray()).toEqual([row]);
  });

  test.each(['prce > 1', 'name = Ada', 'name in ("Ada")'])('refuses the slip in %s', async (where) => {
    await expect(join(USERS, ORDERS, { on, where }).toArray()).rejects.toMatchObject({ code: 'UNKNOWN_COLUMN' });
  });

  test('has the columns of a computed key, even with no rows', async () => {
    const options = { on: "lower(split_part(email, '@', 2))=domain", type: 'right', select: 'email,domain' };
    const sites = [{ domain: 'x.example' }];
    expect(await join(USERS, sites, options).toArray()).toEqual([{ email: 'ada@X.example', domain: 'x.example' }]);
    expect(await join([], sites, options).toArray()).toEqual([{ email: null, domain: 'x.example' }]);
  });

  test('keeps its types through an update', async () => {
    const old = [{ id: 1, at: new Date(0), n: 1n, note: 'kept' }];
    const fixes = [{ id: 1, at: new Date(5), n: 2n, note: null, extra: true }];
    expect(await join(old, fixes, { on: 'id', update: true }).toArray()).toEqual([{ ...fixes[0], note: 'kept' }]);
  });

  test('lends its name or its side to its columns', async () => {
    const job = join(table([{ id: 1, n: 2 }], { name: 'may' }), [{ id: 1, n: 3 }], {
      on: 'id',
      coalesce: true,
      prefixTables: true,
    });
    expect(await job.toArray()).toEqual([{ id: 1, may_n: 2, right_n: 3 }]);
  });

  test('joins as a cross product, even with no rows', async () => {
    expect(await join([{ a: 1 }], [{ b: 2 }], { type: 'cross' }).toArray()).toEqual([{ a: 1, b: 2 }]);
    expect(await join([{ a: 1 }], [], { type: 'cross' }).toArray()).toEqual([]);
  });
});

describe('aggregates', () => {
  const agg = 'count(*) as n, sum(qty) as items, avg(price) as mean, max(day) as latest';

  test('have the types of their values', async () => {
    expect(await join(USERS, ORDERS, { on, type: 'left', agg, drop: 'name,email' }).toArray()).toEqual([
      { id: 1, n: 2, items: 4, mean: 3.25, latest: new Date('2024-03-05') },
      { id: 2, n: 0, items: null, mean: null, latest: null },
    ]);
  });

  test('stay numbers beside a fill', async () => {
    expect(await join(USERS, ORDERS, { on, type: 'left', agg, select: 'n,items', fill: '-' }).toArray()).toEqual([
      { n: 2, items: 4 },
      { n: 0, items: '-' },
    ]);
  });

  test('take an empty array', async () => {
    expect(await join(USERS, [], { on, type: 'left', agg, select: 'n,items', where: 'id = 1' }).toArray()).toEqual([
      { n: 0, items: null },
    ]);
    expect(await join(USERS, [], { on, groupBy: 'day', select: 'day, sum(qty) as items' }).toArray()).toEqual([]);
  });
});

test('an exact decimal is a number unless a double would round it', async () => {
  const lines = csv('k,p\n1,1.10\n1,0.1234567890123456789\n1,12345678901234567890\n');
  const rows = await join(lines, [{ k: 1 }], { on: 'k', select: 'p * 3 as t' }).toArray();
  expect(rows.map(({ t }) => t)).toEqual([3.3, '0.3703703670370370367', 37037036703703703670n]);
});

describe("the blanks of an inner job's text are null", () => {
  const inner = () => join(csv('id,qty,note\n1,,\n2,5,x\n'), USERS, { on: 'id', type: 'semi' });

  test('in an expression', async () => {
    expect(
      await join(inner(), USERS, { on: 'id', select: 'qty * 2 as n, left.note is null as blank' }).toArray(),
    ).toEqual([
      { n: null, blank: true },
      { n: 10, blank: false },
    ]);
  });

  test('in a diff', async () => {
    const rows = [
      { id: 1, qty: null, note: null },
      { id: 2, qty: 5, note: 'x' },
    ];
    expect(await library.diff(inner(), rows, { on: { id: 'id' } }).toArray()).toEqual([]);
  });

  test('in an update', async () => {
    const old = [{ id: 1, qty: 'many', note: 'kept' }];
    expect(await join(old, inner(), { on: 'id', update: true }).toArray()).toEqual(old);
  });
});
