import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { reportText } from '../../src/cli/report-text.ts';
import { AS_IF_LARGE, filesAt, join, lines, STRATEGIES, selfJoin, tune } from '../support/library.mjs';
import { run } from '../support/shell.mjs';

async function reportOn(l, r, options) {
  const at = filesAt({ l, r });
  return reportText(await join(at('l'), at('r'), options).run()).replaceAll(`${at()}/`, '');
}

test('the counts and the keys that multiply rows', async () => {
  expect(await reportOn('a\t1\na\t2\nb\t3\n\t4\nz\t5\n', `${'a\tx\n'.repeat(600)}b\tx\nb\ty\n`)).toBe(
    'joined on l.1 = r.1 (inner join)\n' +
      'left (l): 5 rows, 3 matched, 2 unmatched, 1 with a null key; 60% matched\n' +
      '  unmatched rows by key: "z" (1)\n' +
      'right (r): 602 rows, 602 matched, 0 unmatched, 0 with a null key; 100% matched\n' +
      'output: 1,202 rows\n' +
      'keys that multiply rows most: "a" (2 × 600 = 1,200), "b" (1 × 2 = 2); --right-keep takes one right row for each key, and --one-to-one uses each row once\n',
  );
});

test.each([
  ['ann ', 'ann', '--trim'],
  ['ann\u00a0', 'ann', '--trim'],
  ['ÉVA', 'éva', '--ignore-case'],
  ['007', '7.0', '--numeric'],
  [' BO', 'bo', '--trim --ignore-case'],
])('%j nearly matches %j', async (left, right, options) => {
  const text = await reportOn(`${left}\t1\n`, `${right}\t2\n`);
  expect(text).toContain(`nothing matched: a left key is "${left}", a right key is "${right}"\n`);
  expect(text).toContain(`near miss: ${options} would match 1 more key, such as "${left}" and "${right}"\n`);
});

test.each([
  ['letter case', (n) => `Key${n}`, (n) => `key${n}`, '--ignore-case'],
  ['spaces', (n) => `k${n} `, (n) => `k${n}`, '--trim'],
  ['zeros', (n) => `00${n}`, (n) => `${n}`, '--numeric'],
])('in large tables, near misses of %s are found, and the same under every strategy', async (_, odd, usual, option) => {
  tune(AS_IF_LARGE);
  const l = lines(20_000, (n) => `${(n % 20 ? usual : odd)(n)}\t1`);
  const r = lines(60_000, (n) => `${usual(n % 50_000)}\t2`);
  const texts = [];
  for (const strategy of STRATEGIES) texts.push(await reportOn(l, r, { strategy, threads: 2 }));
  expect(texts[0]).toMatch(new RegExp(`near miss: ${option} would match \\d+ more keys in a sample`));
  expect(texts).toEqual(texts.map(() => texts[0]));
});

test('an empty table is named as the reason that nothing matched', async () => {
  expect(await reportOn('', 'a\t1\n')).toContain('nothing matched: the left table has no rows, a right key is "a"');
});

test.each([[[]], [['--left-on', '3']], [['--on', 'name']]])(
  'no control character reaches stderr with %j',
  async (options) => {
    const name = 'l\x1b[31m';
    const at = filesAt({ [name]: '\x1b[2J\x07\u009b\u202e\t1\n', r: 'a\t1\n' });
    const { stderr } = await run('mrjoin', ['join', name, 'r', ...options], { cwd: at() });
    expect(stderr).toContain('\\u001b[2J\\u0007\\u009b\\u202e');
    expect(stderr).not.toMatch(/[^\n -~]/);
  },
);

test('--report writes JSON, examples included, and --quiet prints nothing', async () => {
  const at = filesAt({ l: 'a\t1\nB\t2\n\\N\t3\n', r: 'a\tx\nb\ty\n' });
  expect((await run('mrjoin', ['join', 'l', 'r', '-q', '--report', 'json'], { cwd: at() })).stderr).toBe('');
  expect(JSON.parse(readFileSync(at('json'), 'utf8'))).toMatchObject({
    left: { rows: 3, matched: 1, unmatched: 2, nullKeys: 1 },
    right: { rows: 2, matched: 1, unmatched: 1, nullKeys: 0 },
    output: { rows: 1 },
    nearMisses: [{ options: ['--ignore-case'], keys: 1, example: ['B', 'b'] }],
  });
});

async function reportsOn(files, start) {
  tune(AS_IF_LARGE);
  const at = filesAt(files);
  const texts = [];
  for (const strategy of STRATEGIES) {
    texts.push(reportText(await start(at, { strategy, threads: 1 }).run()).replaceAll(`${at()}/`, ''));
  }
  expect(texts).toEqual(texts.map(() => texts[0]));
  return texts[0];
}

test('with three tables, each says how many left rows it has a partner for', async () => {
  const files = { a: 'k\tn\nUS\t1\nUS\t2\nDE\t3\n', b: 'k\tname\nUS\tusair\n', c: 'k\tmaker\nN1\tboeing\n' };
  expect(
    await reportsOn(files, (at, options) => join([at('a'), at('b'), at('c')], { on: 'k', type: 'left', ...options })),
  ).toBe(
    'joined on a.k = b.k = c.k (left join)\n' +
      'left (a): 3 rows, 2 matched, 1 unmatched, 0 with a null key; 66.7% matched\n' +
      '  unmatched rows by key: "DE" (1)\n' +
      'right (b): 1 row, 1 matched, 0 unmatched, 0 with a null key; 100% matched; has a partner for 2 left rows\n' +
      'table3 (c): 1 row, 0 matched, 1 unmatched, 0 with a null key; 0% matched; has a partner for 0 left rows\n' +
      '  unmatched rows by key: "N1" (1)\n' +
      'output: 3 rows\n',
  );
});

test('a self-join counts its names, edges, roots, and parents with no row', async () => {
  const files = { staff: '1\t2\n1\t2\n2\t3\n3\t\n4\t9\n5\t\\N\n' };
  expect(await reportsOn(files, (at, options) => selfJoin(at('staff'), options))).toBe(
    'joined on staff.2 (parent) = staff.1 (child)\n' +
      'staff: 6 rows, 6 names, 3 edges, 2 roots, 1 parent with no row, such as "9"\n' +
      'output: 1 row\n',
  );
});

test('a header that is repeated further down is dropped, and noted', async () => {
  const files = { l: 'id\tn\n1\ta\nid\tn\n2\tb\n"id"\t"n"\nid\tc\n', r: 'id\tw\n1\tx\n' };
  const text = await reportsOn(files, (at, options) => join(at('l'), at('r'), { on: 'id', type: 'left', ...options }));
  expect(text).toContain('left (l): 3 rows, 1 matched');
  expect(text).toContain('output: 3 rows\nnote: l: dropped 2 lines that repeated the header\n');
});

describe('two encodings that show only below the first rows', () => {
  const start = lines(20_000, (n) => `${n}\ta`);
  const latin1 = (text) => Buffer.from(text, 'latin1');

  test('are noted if the keys are not touched', async () => {
    const files = { l: `${start}x\tcafé\n`, r: latin1(`${start}x\tcafé\n`) };
    expect(await reportsOn(files, (at, options) => join(at('l'), at('r'), options))).toContain(
      'note: r has text that is not UTF-8 outside its key, and l has UTF-8. For a result in one encoding, give --right-enc',
    );
  });

  test.each(['broadcast', 'partition'])('are refused in a key, under %s', async (strategy) => {
    const at = filesAt({ l: `${start}café\ta\n`, r: latin1(`${start}café\ta\n`) });
    const job = (options) => join(at('l'), at('r'), { strategy, output: at('out'), ...options }).run();
    await expect(job()).rejects.toThrow(/r: some of its keys are not UTF-8, but .*l is/);
    expect(existsSync(at('out'))).toBe(false);
    expect((await job({ rightEncoding: 'latin1' })).output.rows).toBe(20_001);
  });

  test.each(['parquet', 'jsonl'])('are refused beside %s, unless all its keys are ASCII', async (ending) => {
    const at = filesAt({ 'l.csv': latin1('k\ncafé\nb\n'), 'wide.csv': 'k\ncafé\nb\n', 'plain.csv': 'k,v\nb,é\n' });
    const beside = async (name) => {
      const typed = at(`${name}.${ending}`);
      await join(at(`${name}.csv`), at(`${name}.csv`), { on: 'k', type: 'semi', output: typed }).run();
      return join(at('l.csv'), typed, { on: 'k', output: at(`${name}-out.csv`) }).run();
    };
    await expect(beside('wide')).rejects.toThrow('some of its keys are not UTF-8');
    expect((await beside('plain')).output.rows).toBe(1);
  });
});

const STORED_REPORT_FILES = {
  l: 'a\t1\nB\t2\n\\N\t3\na\t4\n',
  r: 'a\tx\nb\ty\na\tz\n',
  s: 'a\tp\nB\tq\n',
  e: 'a\tb\nb\tc\nc\ta\nd\ta\nd\ta\ne\t\nd\te\nd\tf\n',
};

test.each(Object.entries(JSON.parse(readFileSync(new URL('reports-0.1.0.json', import.meta.url)))))(
  'the JSON of %s has all that release 0.1.0 wrote',
  async (command, released) => {
    const at = filesAt(STORED_REPORT_FILES);
    await run('mrjoin', [...command.split(' '), '--report', 'json'], { cwd: at() });
    expect(JSON.parse(readFileSync(at('json'), 'utf8'))).toMatchObject(released);
  },
);
