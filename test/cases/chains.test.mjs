// Chains and shaping, as a person types them.
import { describe, expect, test } from 'vitest';
import { bytesOf, filesAt, join, STRATEGIES } from '../support/library.mjs';
import { check } from './check.mjs';

check('One lookup table twice, under two names', {
  files: { 'trips.csv': 'n,src,dst\n1,A,B\n2,B,Z\n', 'places.csv': 'code,name\nA,Aba\nB,Bern\n' },
  run: `mrjoin join trips.csv --type left --with places.csv --as from --on src=code --with places.csv --as to --on dst=code --select 'n,from.name as start,to.name'`,
  rows: 'n,start,name\n1,Aba,Bern\n2,Bern,\n',
});

check("The latest of a lookup table's repeats, with a default for the rest", {
  files: {
    'l.csv': 'sku,n\n0,1\n7,2\n8,3\n',
    'r.csv': 'sku,price,updated\n0,5,2024-01-09\n7,10,2024-03-01\n7,12,2024-11-01\n7,11,2024-04-01\n',
  },
  run: `mrjoin join l.csv r.csv --on sku --type left --right-keep max:updated --fill 0 --select 'left.*,price'`,
  rows: 'sku,n,price\n0,1,5\n7,2,12\n8,3,0\n',
});

check('Which side a row came from, though its other cells are empty', {
  files: { 'l.csv': 'id,a\n1,\n2,\n', 'r.csv': 'id,b\n2,\n3,\n' },
  run: 'mrjoin join l.csv r.csv --on id --type full --coalesce --indicator side',
  rows: 'id,a,b,side\n1,,,left\n2,,,both\n3,,,right\n',
});

check('--validate gives the lines of a repeat, and the option that keeps one of them', {
  files: { 'l.csv': 'id,a\n1,x\n', 'r.csv': 'id,b\n2,"p\nq"\n1,y\n\n3,z\n1,w\n' },
  run: 'mrjoin join l.csv r.csv --on id --validate m:1',
  error: ['r.csv:7', 'lines 4, 7.', '--right-keep'],
});

const FILES = {
  'items.csv': 'item,order\ni1,o1\ni2,o2\ni3,o9\n',
  'orders.csv': 'id,buyer\no1,c1\no2,c7\n',
  'buyers.csv': 'id,name\nc1,Ann\n',
  'old.csv': 'code,2016,a=b,"x, y"\nABW,1,p,q\n',
  'new.csv': 'code,2016,a=b,1-2\nABW,2,p,r\n',
  'a.tsv': '1\tx\n2\ty\n',
  'b.tsv': 'x\t10\nx\t9\n',
  'c.tsv': '10\tten\n',
  'prices.csv': 'id,day\no1,2024-01-01\no2,2024-01-02\no2,soon\no1,2024-01-03\n',
};

/** Tables are named without their folder. */
function jobOf(tables, { with: steps, ...options }) {
  const at = filesAt(FILES);
  const withs = steps?.map((step) => ({ ...step, table: at(step.table) }));
  return join(tables.split(' ').map(at), { ...options, with: withs });
}

const textOf = async (tables, options) => String(await bytesOf((output) => jobOf(tables, { ...options, output })));

const ORDERS = { table: 'orders.csv', on: 'order=id' };
const BUYERS = { table: 'buyers.csv', on: 'orders.buyer=id' };

test.each([
  ['items.csv', { with: [ORDERS, { ...BUYERS, type: 'left' }], select: 'item,name' }, 'item,name\ni1,Ann\ni2,\n'],
  ['items.csv', { with: [ORDERS, { ...BUYERS, as: 'b' }] }, 'item,order,id,buyer,id_b,name\ni1,o1,o1,c1,c1,Ann\n'],
  [
    'items.csv orders.csv',
    { on: 'order=id', with: [BUYERS], drop: 'orders.*,buyers.id' },
    'item,order,name\ni1,o1,Ann\n',
  ],
  [
    'items.csv',
    { with: [ORDERS, { ...BUYERS, on: 'buyers.id=buyer' }], coalesce: true },
    'item,order,buyer,name\ni1,o1,c1,Ann\n',
  ],
  [
    'items.csv',
    {
      with: [
        { ...ORDERS, rightPrefix: 'o_' },
        { ...BUYERS, on: 'o_buyer=id' },
      ],
      select: '3-4',
    },
    'o_id,o_buyer\no1,c1\n',
  ],
  [
    'items.csv orders.csv',
    { on: 'items.order == orders.id', type: 'anti', indicator: 'in' },
    'item,order,in\ni3,o9,left\n',
  ],
  ['items.csv orders.csv', { on: 'order=id', select: 'in,1', indicator: 'in' }, 'in,item\nboth,i1\nboth,i2\n'],
  ['old.csv new.csv', { on: 'code', select: 'code, right."2016"' }, 'code,2016\nABW,2\n'],
  ['old.csv new.csv', { on: 'a=b', select: 'old."x, y" as "z, z",1-2' }, '"z, z",1-2\nq,r\n'],
  ['old.csv new.csv', { on: 'code', select: '*', drop: '2-7' }, 'code,1-2\nABW,r\n'],
  [
    'a.tsv',
    {
      with: [
        { table: 'b.tsv', on: '2=1' },
        { table: 'c.tsv', on: '4=1' },
      ],
      select: 'a.1,c.2',
    },
    '1\tten\n',
  ],
  ['a.tsv b.tsv', { on: '2=1', type: 'left', fill: '-', rightKeep: 'min:2' }, '1\tx\tx\t9\n2\ty\t-\t-\n'],
  ['a.tsv b.tsv', { on: '2=1', rightKeep: 'max:2', compare: 'text' }, '1\tx\tx\t9\n'],
  ['a.tsv b.tsv', { on: '2=1', select: 'right.2 as n', rightKeep: 'first', validate: '1:1' }, 'n\n10\n'],
])('%s %j', async (tables, options, rows) => {
  expect(await textOf(tables, options)).toBe(rows);
});

describe('a mistake is found before any row is written, and names its step', () => {
  const third = (step) => ({ with: [ORDERS, BUYERS, { table: 'orders.csv', on: 'order=id', ...step }] });
  test.each([
    [
      third({ on: 'ordre=id' }),
      /step 3 \(.*orders.csv\): in the result so far, no column is named "ordre"\n {2}Did you mean "order"/,
    ],
    [third({ on: 'buyer=order' }), /step 3 .*\n {2}The left column comes first: --on order=buyer/],
    [third({ on: 'item' }), /Only the left side has it.*--on item=COLUMN/],
    [{ with: [{ ...ORDERS, on: 'order:id' }] }, /--on order=id/],
    [{ with: [ORDERS], select: 'o*' }, /A \* stands alone/],
    [{ with: [ORDERS], select: '* exclude (id)' }, /give --drop/],
    [third({ on: 'order=nr' }), /step 3 .* no column is named "nr"/],
    [third({ on: undefined }), /step 3 .* has no key/],
    [third({ rightKeep: 'max:when' }), /step 3 .* no column is named "when"/],
    [third({ rightKeep: 'newest' }), /step 3 .* names no row/],
    [third({ halfOpen: true }), /step 3 .* does nothing without/],
    [{ ...third(), select: 'orders.id' }, /"orders", which is the name of tables 2 and 4\n.*--as/],
    [{ ...third(), select: 'right.id' }, /each step has a right table/],
    [{ with: [{ ...ORDERS, type: 'semi' }, BUYERS] }, /step 2 .* "orders", which is not in this result/],
    [
      {
        with: [
          { ...ORDERS, as: 'x' },
          { ...BUYERS, as: 'x' },
        ],
      },
      /given for two tables/,
    ],
    [{ with: [ORDERS], select: 'item as id,id' }, /two columns the name "id"/],
    [{ with: [ORDERS], select: '3-9' }, /no column 9/],
    [{ with: [ORDERS], drop: '*' }, /leaves no column/],
    [{ with: [ORDERS], indicator: 'id' }, /a name that no column has/],
  ])('%j', async (options, message) => {
    await expect(jobOf('items.csv', options).explain()).rejects.toThrow(message);
  });
});

test.each(STRATEGIES)('under %s, a value that --right-keep cannot compare has its line', async (strategy) => {
  const job = jobOf('items.csv prices.csv', { on: 'order=id', rightKeep: 'max:day', strategy });
  await expect(job.run()).rejects.toMatchObject({
    code: 'BAD_ROW',
    line: 4,
    file: expect.stringMatching(/prices.csv$/),
  });
});

test('a step may validate the result so far, and sort the rows by its key', async () => {
  const prices = { table: 'prices.csv', on: 'order=id' };
  const repeats = jobOf('items.csv', { with: [prices, { ...ORDERS, validate: '1:1' }] });
  await expect(repeats.run()).rejects.toThrow(/the result of step 1: the left table repeats the key "o1"/);
  const options = { with: [prices, { table: 'prices.csv', as: 'p', on: 'day' }], select: 'item', sorted: true };
  expect(await textOf('items.csv', options)).toBe('item\ni1\ni2\ni1\ni2\n');
});

test('three tables with a key each that hardly match are pointed to --with', async () => {
  const notesOf = async (on) => (await jobOf('items.csv orders.csv buyers.csv', { on }).run()).notes.join();
  expect(await notesOf(['order', 'buyer', 'id'])).toContain('--with');
});

test('--explain shows the steps, and one pass over the first table', async () => {
  const text = await jobOf('items.csv', { with: [ORDERS, BUYERS] }).explain();
  expect(text).toContain('step 2: inner join on orders.buyer = buyers.id');
  expect(text.match(/^# stage \d: \w+/gm)).toEqual(['# stage 1: build', '# stage 2: build', '# stage 3: probe']);
});
