// --right-keep against a plain model, wherever rows are ranked and chosen: in the kernel, handed back, and in combiners.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { library, watch } from '../oracle/driver.mjs';
import { forAll } from '../oracle/property.mjs';
import { filesAt, lines, rowsOf } from '../support/library.mjs';

/** Joins each key of `keys` to rows of a key, a value and a tag, and returns the result's lines and the report. */
async function keep(keys, rows, options, tuning) {
  const at = filesAt({
    'left.csv': `id\n${keys.map((key) => `${key}\n`).join('')}`,
    'right.csv': `key,value,tag\n${rows.map((row) => `${row}\n`).join('')}`,
  });
  const { bytes, report } = await watch(tuning, (watchers) =>
    library.join([at('left.csv'), at('right.csv')], { on: 'id=key', header: true, ...options, ...watchers }),
  );
  return { result: bytes.toString().split('\n').slice(1, -1), report };
}

function model(keys, rows, which, read) {
  const kept = new Map();
  for (const row of rows.filter(([key]) => key !== '')) {
    const [value, best] = [row, kept.get(row[0])].map((own) => own && read(own[1]));
    const isBetter = value !== null && (best === null || (which === 'min' ? value < best : value > best));
    if (!kept.has(row[0]) || which === 'last' || (which !== 'first' && isBetter)) kept.set(row[0], row);
  }
  const unmatched = rows.filter((row) => row[0] === '' || (kept.get(row[0]) === row && !keys.includes(row[0])));
  const matched = keys.filter((key) => kept.has(key)).map((key) => `${key},${kept.get(key)}`);
  return {
    result: [...matched, ...unmatched.map((row) => `,${row}`)],
    dropped: rows.filter(([key]) => key !== '').length - kept.size,
  };
}

const NULLS = ['', '\\N', ' ', '-1'];
const KINDS = {
  number: { cells: ['0', '7', '07.0', '-7', '7.5', '1e1', ' 8', '10', `1${'0'.repeat(60)}`], read: Number },
  time: { cells: ['2024-03-01', '2024-03-01T00:00', '2024-02-29 23:59:59.5', '1969-01-01 '], read: timeOf },
  text: { cells: ['a', 'a b', 'a\tb', 'a!', 'ab', 'b'.repeat(40), `${'b'.repeat(40)}a`], read: String },
};

function timeOf(cell) {
  return Date.parse(cell.trim().length > 10 ? `${cell.replace(' ', 'T')}Z` : cell.trim());
}

const optionOf = (which) => (['min', 'max'].includes(which) ? `${which}:value` : which);

test('each key keeps the row that the rules name, and its place among the unmatched rows', () => {
  const cases = fc.record({
    kind: fc.constantFrom(...Object.keys(KINDS)),
    which: fc.constantFrom('first', 'last', 'min', 'max', 'min', 'max'),
    picks: fc.array(fc.tuple(fc.constantFrom('a', 'b', 'c', 'd', ''), fc.nat()), {
      minLength: 1,
      maxLength: 40,
      size: 'max',
    }),
    tuning: fc.record({ blockBytes: fc.constantFrom(40, 1 << 20), hashMask: fc.constantFrom(-1, 0) }),
  });
  return forAll(cases, 120, async ({ kind, which, picks, tuning }) => {
    const { cells, read } = KINDS[kind];
    const choices = [...cells, ...NULLS];
    const rows = picks.map(([key, pick], tag) => [key, choices[pick % choices.length], tag]);
    const rightKeep = optionOf(which);
    const options = { rightKeep, type: 'right', null: '-1', fill: '', compare: rightKeep === which ? undefined : kind };
    const { result, report } = await keep(['b', 'a', 'z'], rows, options, tuning);
    const expected = model(['b', 'a', 'z'], rows, which, (cell) => (NULLS.includes(cell) ? null : read(cell)));
    expect({ result, dropped: report.right.dropped }).toEqual(expected);
  });
});

test.each(['first', 'last', 'min', 'max'])('%s gives the same rows on several threads', async (which) => {
  const rows = Array.from({ length: 30_000 }, (_, n) => [`k${(n * n) % 1999}`, `${(n * 7919) % 13}`, n]);
  const keys = Array.from({ length: 500 }, (_, n) => `k${n}`);
  const options = { rightKeep: optionOf(which), type: 'right', fill: '', threads: 3 };
  const { result, report } = await keep(keys, rows, options, { blockBytes: 4096, inlineBytes: 0 });
  expect({ result, dropped: report.right.dropped }).toEqual(model(keys, rows, which, Number));
});

test.each([1_100_000, 3_300_000])('a row of %i bytes is ranked like any other', async (length) => {
  const long = 'x'.repeat(length);
  const rows = ['a,1,short', 'b,9,short', `a,3,${long}`, `b,4,${long}`, 'a,2,short'];
  const { result } = await keep(['a', 'b'], rows, { rightKeep: 'max:value' }, {});
  expect(result.map((line) => line.replace(long, 'long'))).toEqual(['a,a,3,long', 'b,b,9,short']);
});

test('a value that does not fit is refused with its line', async () => {
  const rows = [...lines(3000, (n) => `a,${n},x`).split('\n', 3000), 'a,soon,x'];
  await expect(keep(['a'], rows, { rightKeep: 'max:value' }, {})).rejects.toThrow(/right\.csv:3002: .*soon/);
});

/** Rows are a key and two numbers, of which either may be null. Returns the rows that stay, and the number of ties. */
function modelOfTwo(rows, which) {
  const rank = (cell) => (cell === '' ? -1000 : which === 'min' ? -cell : Number(cell));
  const scoreOf = ([, first, second]) => 10_000 * rank(first) + rank(second);
  const groups = new Map();
  for (const row of rows) groups.set(row[0], [...(groups.get(row[0]) ?? []), row]);
  const best = [...groups.values()].map((own) => own.filter((row) => scoreOf(row) === Math.max(...own.map(scoreOf))));
  return { kept: best.map(([row]) => row.join()).sort(), tied: best.filter(({ length }) => length > 1).length };
}

test.each([
  ['in one hash table', {}, {}],
  ['in combiners on several threads', { threads: 3 }, { blockBytes: 1024, inlineBytes: 0 }],
  ['in partitions', { strategy: 'partition' }, { blockBytes: 4096 }],
  ['key by key', { sorted: true }, {}],
])('later columns break ties, and the keys that still tie are counted, %s', async (_, options, tuning) => {
  const cell = (number) => (number === 0 ? '' : 3 * number);
  const rows = Array.from({ length: 6000 }, (_, n) => [`k${(n * n) % 599}`, cell((n * 7919) % 5), cell(n % 7), n]);
  const at = filesAt({ 'l.csv': 'key\nk1\n', 'r.csv': `key,at,seq,tag\n${lines(rows.length, (n) => rows[n])}` });
  for (const [which, type] of [
    ['min', 'right'],
    ['max', 'right'],
    ['max', 'semi'],
  ]) {
    const all = { on: 'key', type, coalesce: true, rightKeep: `${which}:at,seq`, ...options };
    const { bytes, report } = await watch(tuning, (own) =>
      library.join([at('l.csv'), at('r.csv')], { ...all, ...own }),
    );
    const { kept, tied } = modelOfTwo(rows, which);
    if (type === 'right') expect(String(bytes).split('\n').slice(1, -1).sort()).toEqual(kept);
    expect(report.right.tied).toBe(tied);
  }
});

test.each([
  ['a later column of text', 'at,id', 'max:at,id', '2024-01-02,b', ['2024-01-02,a', '2024-01-02,b', '2024-01-01,c']],
  ['numbers after a column that --compare describes', 'v,n', 'max:v,n', 'b,10', ['b,9', 'b,10', 'a,11'], 'text'],
  ['a name with a comma', 'a,b,"a,b"', 'max:a,b', '1,1,2', ['2,2,1', '1,1,2']],
  ['a name that is no list', '"size,"', 'min:size,', '1', ['2', '1']],
  ['columns by number', 'a,b', 'min:3,2', '1,1', ['2,1', '1,1', '0,2']],
])('--right-keep takes %s', async (_, names, rightKeep, expected, rows, compare) => {
  const at = filesAt({ 'l.csv': 'k\nx\n', 'r.csv': `k,${names}\n${lines(rows.length, (n) => `x,${rows[n]}`)}` });
  const job = library.join([at('l.csv'), at('r.csv')], { on: 'k', coalesce: true, rightKeep, compare });
  expect((await rowsOf(job)).join()).toBe(`x,${expected}`);
});

test('several columns pick among the ranges that hold a value', async () => {
  const at = filesAt({ 'l.csv': 'v\n5\n', 'r.csv': 'lo,hi,rank,seq\n0,9,2,1\n1,8,2,7\n2,7,1,9\n' });
  const job = library.join([at('l.csv'), at('r.csv')], { between: 'v=lo,hi', rightKeep: 'max:rank,seq' });
  expect((await rowsOf(job)).join()).toBe('5,1,8,2,7');
});
