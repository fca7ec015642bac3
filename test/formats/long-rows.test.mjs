// Each input here is endless, so a test passes only if the row is refused without reading on.
import { describe, expect, test } from 'vitest';
import { filesAt, join, lines, STRATEGIES } from '../support/library.mjs';
import { bash } from '../support/shell.mjs';

async function* endless(start, filler) {
  yield start;
  for (;;) yield filler.repeat(10_000);
}

const TOO_LONG = 'the row that starts here is longer than 102400 bytes';

describe.each(STRATEGIES)('under %s', (strategy) => {
  test.each([
    ['a first line with no end', 't.tsv', '', 'x', 1],
    ['a later line with no end', 't.tsv', lines(20_000, (n) => `${n}\ta\r`), 'x', 20_001],
    ['a quote that never closes', 't.csv', `${lines(20_000, (n) => `${n},"a\nb"`)}1,"open`, '2,b\n', 40_001],
  ])('%s', async (_, name, start, filler, line) => {
    const other = () => ({ name: 'other', stream: endless('', '1\ta\n') });
    const at = filesAt({ r: '1\ta\n' });
    const options = { strategy, maxRowSize: '100k', tempDir: at() };
    const fault = { code: 'BAD_ROW', file: name, line, reason: TOO_LONG };
    const bad = () => ({ name, stream: endless(start, filler) });
    await expect(join(bad(), at('r'), options).run()).rejects.toMatchObject(fault);
    await expect(join(at('r'), bad(), options).run()).rejects.toMatchObject(fault);
    if (strategy === 'repartition') await expect(join(bad(), other(), options).run()).rejects.toMatchObject(fault);
  });
});

test.each([
  ['mrjoin join - r', 'mrjoin: standard input'],
  ['gzip -1 > p.gz | mrjoin join p.gz r', 'mrjoin: p.gz'],
  ['mrjoin-map --side left > /dev/null', 'mrjoin-map: standard input'],
])('%s', async (command, place) => {
  const at = filesAt({ r: '1\ta\n' });
  const line = `mkfifo p.gz; { seq 30000; cat /dev/zero; } | ${command} --max-row-size 100k`;
  const { status, stderr } = await bash(line, { cwd: at() });
  expect(stderr).toContain(`${place}:30001: ${TOO_LONG}`);
  expect(status).toBe(1);
});

test('endless comments are refused', async () => {
  const at = filesAt({ r: '1\ta\n' });
  const job = join(endless('', '# a comment\n'), at('r'), { comment: '#' });
  await expect(job.run()).rejects.toThrow('no row starts in the first');
});

test('a row of just the limit is read, and one byte more is not', async () => {
  const at = filesAt({ t: `1\t${'x'.repeat(102_398)}\r\n2\ta\r\n` });
  expect((await join(at('t'), at('t'), { maxRowSize: 102_400 }).run()).output.rows).toBe(2);
  await expect(join(at('t'), at('t'), { maxRowSize: 102_399 }).run()).rejects.toMatchObject({ line: 1 });
});
