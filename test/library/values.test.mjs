// The values that the library gives where JavaScript and the tables' types part ways.
import { describe, expect, test } from 'vitest';
import { library } from '../support/library.mjs';

const { join, table } = library;

async function* slowly(rows) {
  yield* rows;
}

describe('a column with both bigints and numbers above 2^53', () => {
  const left = [{ k: 2 ** 60 }, { k: 2n ** 60n + 1n }, { k: 7 }, { k: 2 ** 70 }];
  const right = [2n ** 60n, 2n ** 60n + 1n, 1152921504606847000n, 7n, 2n ** 70n].map((k, v) => ({ k, v }));

  test.each([
    ['an array', () => left, [0, 1, 3, 4]],
    ['a stream', () => slowly(left), [0, 1, 3, 4]],
    ['an array with a fraction too', () => [...left, { k: 0.5 }], [0, 1, 3, 4]],
  ])('matches by value in %s', async (_, rows, partners) => {
    expect((await join(rows(), right, { on: 'k' }).toArray()).map(({ v }) => v)).toEqual(partners);
  });

  test('matches a column of large numbers alone, which stay numbers', async () => {
    expect(await join([{ k: 2 ** 60 }, { k: 2 ** 61 }], left, { on: 'k' }).toArray()).toEqual([
      { k: 2 ** 60, k_right: 2n ** 60n },
    ]);
  });

  test('is refused if the first bigint comes too late', async () => {
    const rows = [{ k: 2 ** 60, padding: 'x'.repeat(9 << 20) }, { k: 1n }];
    await expect(join(rows, right, { on: 'k' }).toArray()).rejects.toMatchObject({ code: 'BAD_ROW', line: 2 });
  });
});

describe('the columns of an empty array', () => {
  const visits = [{ user: 7 }];
  const options = { on: { user: 'id' }, type: 'left', drop: 'id' };

  test('are absent from plain objects, unless they are listed', async () => {
    const listed = table([], { columns: ['id', 'name'] });
    expect(structuredClone(await join(visits, [], options).toArray())).toEqual(visits);
    expect(structuredClone(await join(visits, listed, options).toArray())).toEqual([{ user: 7, name: null }]);
  });
});

describe('on as an object', () => {
  const NAMES = ['a,b', 'a=b', '2016', 'say "hi"', "it's", 'f(x', 'right.id', ' id ', '*', 'a as b', 'größe'];

  test.each(NAMES)('pairs the name %j', async (name) => {
    const [left, right] = [[{ n: 1, [name]: 'x' }], [{ m: 2, [`${name}2`]: 'x' }]];
    const on = { [name]: `${name}2` };
    expect(await join(left, right, { on, select: 'n,m' }).toArray()).toEqual([{ n: 1, m: 2 }]);
    const steps = [
      { table: [{ n: 1 }], on: { n: 'n' }, type: 'semi' },
      { table: right, on },
    ];
    expect(await join(left, { with: steps, select: 'n,m' }).toArray()).toEqual([{ n: 1, m: 2 }]);
    expect(await join(left, [], { on, type: 'anti', select: 'n' }).toArray()).toEqual([{ n: 1 }]);
  });

  test('pairs several columns', async () => {
    const rows = [1, 2].map((b) => ({ a: 1, b }));
    expect(await join(rows, [{ x: 2, y: 1 }], { on: { a: 'y', b: 'x' }, type: 'semi' }).toArray()).toEqual([rows[1]]);
  });

  test.each([[{}], [{ a: 1 }]])('%j is refused', async (on) => {
    await expect(join([], [], { on }).toArray()).rejects.toMatchObject({ code: 'USAGE' });
  });
});
