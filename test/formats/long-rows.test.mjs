// Rows near the limit of their length. An endless input passes only if its row is refused without reading on.
import { describe, expect, test } from 'vitest';
import { bytesOf, filesAt, join, lines, STRATEGIES } from '../support/library.mjs';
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

describe('a cell of megabytes', () => {
  const plain = 'x'.repeat(70_000);
  const CELLS = [`${plain}\n${'a"",\t'.repeat(220_000)}`, `${plain},`, `${plain}\t`];
  const csv = CELLS.map((cell, n) => `${n},"${cell.replaceAll('"', '""')}"\n`).join('');
  const semi = async (files, options) => {
    const at = filesAt({ ...files, 'r.tsv': '0\n1\n2\n' });
    const all = { on: 1, header: false, type: 'semi', ...options };
    return String(await bytesOf((output) => join(at(Object.keys(files)[0]), at('r.tsv'), { ...all, output })));
  };

  test('is respelled whole, wherever its pieces end', async () => {
    expect((await semi({ 'l.csv': csv })) === csv.replace(`"${plain}\t"`, `${plain}\t`)).toBe(true);
    const tsv = CELLS.map((cell, n) => `${n}\t${cell.replaceAll('\t', '\\t').replaceAll('\n', '\\n')}\n`).join('');
    expect((await semi({ 'l.csv': csv }, { outputFormat: 'tsv' })) === tsv).toBe(true);
    const back = await semi({ 'l.tsv': tsv }, { outputFormat: 'csv', escape: 'backslash' });
    expect(back === csv.replace(`"${plain}\t"`, `${plain}\t`)).toBe(true);
  });

  test('is no name of a column', async () => {
    await expect(semi({ 'l.csv': csv }, { header: undefined, leftHeader: true })).rejects.toThrow(
      'a name in the header is longer',
    );
  });

  test('goes through the bare pipe, between short rows', async () => {
    const l = lines(9, (n) => `${n}\t${n % 3 === 1 ? 'y'.repeat(5_000_000 + n) : n}`);
    const line = 'mrjoin-map --left l --right r | LC_ALL=C sort | mrjoin-reduce --type semi | cmp - l';
    expect(await bash(line, { cwd: filesAt({ l, r: lines(9, String) })() })).toMatchObject({ status: 0, stderr: '' });
  });
});
