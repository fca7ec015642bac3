import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { reportText } from '../../src/cli/report-text.ts';
import { AS_IF_LARGE, filesAt, join, lines, STRATEGIES, tune } from '../support/library.mjs';
import { run } from '../support/shell.mjs';

async function reportOn(l, r, options) {
  const at = filesAt({ l, r });
  return reportText(await join(at('l'), at('r'), options).run()).replaceAll(`${at()}/`, '');
}

test('the counts and the keys that multiply rows', async () => {
  expect(await reportOn('a\t1\na\t2\nb\t3\n\t4\nz\t5\n', `${'a\tx\n'.repeat(600)}b\tx\nb\ty\n`)).toBe(
    'joined on l.1 = r.1\n' +
      'left (l): 5 rows, 3 matched, 2 unmatched, 1 with a null key\n' +
      'right (r): 602 rows, 602 matched, 0 unmatched, 0 with a null key\n' +
      'output: 1,202 rows\n' +
      'keys that multiply rows most: "a" (2 × 600 = 1,200), "b" (1 × 2 = 2)\n',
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

test('a row that a name on the other side turned into a header is noted', async () => {
  expect(await reportOn('id\tn\n1\ta\n', 'k,w\na,y\n', { leftOn: 'id', rightOn: 1, rightDelimiter: ',' })).toContain(
    'note: r: its first row was taken as a header: "k,w". If it is data, give --no-right-header.',
  );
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
