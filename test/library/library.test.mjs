import { createReadStream, readdirSync, readFileSync } from 'node:fs';
import { PassThrough, Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import {
  AS_IF_LARGE,
  bytesOf,
  filesAt,
  JoinError,
  join,
  LIBRARY,
  lines,
  rowsOf,
  STRATEGIES,
  selfJoin,
} from '../support/library.mjs';
import { run } from '../support/shell.mjs';

const TABLES = { 'l.csv': 'id,note\n1,"two\nlines\tand ""é"""\n2,b\n', 'r.tsv': 'id\tn\n1\tx\n' };
const ROW = ['1', 'two\nlines\tand "é"', '1', 'x'];

test.each(['broadcast', 'repartition'])('rows, header and report under %s', async (strategy) => {
  const at = filesAt(TABLES);
  const job = join(at('l.csv'), at('r.tsv'), { on: 'id', type: 'left', strategy });
  expect(await rowsOf(job)).toEqual([ROW, ['2', 'b', '', '']]);
  expect(job.header).toEqual(['id', 'note', 'id_right', 'n']);
  expect(await job.report).toMatchObject({ left: { rows: 2, matched: 1, unmatched: 1 }, output: { rows: 2 } });
  await expect(job.run()).rejects.toThrow('already been started');
});

test('a result with no rows has its header', async () => {
  const at = filesAt(TABLES);
  const job = join(at('r.tsv'), at('l.csv'), { on: 'id', type: 'anti' });
  expect([await rowsOf(job), job.header]).toEqual([[], ['id', 'n']]);
});

test.each([
  ['a file stream', (at) => createReadStream(at('l.csv'))],
  ['a byte at a time', () => Readable.from([...Buffer.from(TABLES['l.csv'])].map((byte) => Uint8Array.of(byte)))],
  ['a web stream', () => new Blob([TABLES['l.csv']]).stream()],
  ['a named, zipped stream', () => ({ name: 'l.csv.gz', stream: Readable.from([gzipSync(TABLES['l.csv'])]) })],
])('a table may be %s', async (_, make) => {
  const at = filesAt(TABLES);
  expect(await rowsOf(join(make(at), at('r.tsv'), { on: 'id' }))).toEqual([ROW]);
});

test('one stream may be two tables', async () => {
  const stream = Readable.from(['1\ta\n']);
  expect(await rowsOf(join({ name: 'a', stream }, { name: 'b', stream }))).toEqual([['1', 'a', '1', 'a']]);
});

test('bytes that are not UTF-8 go to an output stream, and not into strings', async () => {
  const at = filesAt({ t: Buffer.from('\xe9\n', 'latin1') });
  expect((await bytesOf((output) => join(at('t'), at('t'), { output }))).toString('latin1')).toBe('\xe9\t\xe9\n');
  await expect(rowsOf(join(at('t'), at('t')))).rejects.toThrow('not UTF-8');
});

test('an output stream that is destroyed fails the job', async () => {
  const at = filesAt({ t: lines(50_000, (n) => `${n}\ta`) });
  const output = new PassThrough().once('readable', () => setImmediate(() => output.destroy()));
  await expect(join(at('t'), at('t'), { output }).run()).rejects.toMatchObject({ code: 'IO' });
});

test('an error has a code, a file and a line, from the loop and from the report', async () => {
  const at = filesAt({ ...TABLES, 'bad.csv': 'id,a\n1,"x\ny"\n2,b,c\n' });
  const job = join(at('bad.csv'), at('r.tsv'), { on: 'id' });
  const error = await rowsOf(job).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(JoinError);
  expect(error).toMatchObject({
    code: 'BAD_ROW',
    file: at('bad.csv'),
    line: 4,
    remedy: expect.stringContaining('quotes'),
  });
  await expect(job.report).rejects.toBe(error);
});

test("an input stream's error fails the job", async () => {
  async function* broken() {
    yield '1\ta\n';
    throw new Error('connection lost');
  }
  await expect(selfJoin(broken()).run()).rejects.toThrow('the left stream: connection lost');
});

test.each([
  [() => join('l', 'r', { ignorecase: true }), 'no option "ignorecase"\n  Did you mean ignoreCase?'],
  [() => join('l', 'r', { 'left-on': 2 }), 'Did you mean leftOn?'],
  [() => join('l', 'r', { tpye: 'left' }), 'Did you mean type?'],
  [() => join('l', 'r', { how: 'left' }), 'no option "how"'],
  [() => selfJoin('e', { type: 'left' }), 'a self-join has no option "type"'],
  [() => join('l', 'r', { trim: 'false' }), 'the option trim has a value of the wrong type\n  Give true or false.'],
  [() => join('l', 'r', { null: null }), 'the option null'],
  [() => join('l', 'r', { signal: new AbortController() }), 'Give an AbortSignal.'],
  [() => join('l', 'r', 'third'), 'go in a list'],
  [() => join('l', 'r', Readable.from([])), 'go in a list'],
  [() => join('l'), 'table 2 is not a path, a stream or a list of objects'],
])('a mistake in plain JavaScript is refused: %s', async (make, message) => {
  for (const outcome of [() => make().run(), () => rowsOf(make())]) {
    await expect(outcome()).rejects.toMatchObject({ code: 'USAGE', message: expect.stringContaining(message) });
  }
});

test('a signal that is already aborted starts nothing', async () => {
  const at = filesAt(TABLES);
  const options = { signal: AbortSignal.abort('why'), output: at('out') };
  await expect(join(at('l.csv'), at('r.tsv'), options).run()).rejects.toBe('why');
  expect(readdirSync(at())).toEqual(Object.keys(TABLES));
});

test('an abort ends a job that waits for its input', async () => {
  const stop = new AbortController();
  const stalled = new Readable({ read: () => stop.abort('why') });
  await expect(rowsOf(selfJoin(stalled, { signal: stop.signal }))).rejects.toBe('why');
  expect(stalled.destroyed).toBe(true);
});

// What a job leaves behind shows only in a process of its own, which has to end by itself.
const CALLER = `
const { readdirSync, readFileSync, readlinkSync, writeFileSync } = require('node:fs');
const { join } = require(${JSON.stringify(LIBRARY)});
const strategy = process.argv[2];
const handlers = [];
process.on('newListener', (name) => handlers.push(name));
const target = (fd) => { try { return readlinkSync('/proc/self/fd/' + fd); } catch { return ''; } };
const leftovers = () => ({
  temporary: readdirSync('tmp').filter((name) => name !== '.keep'),
  outputs: readdirSync('.').filter((name) => /^(unmatched|\\.mrjoin)/.test(name)),
  open: readdirSync('/proc/self/fd').map(target).filter((path) => path.startsWith(process.cwd())),
  children: readFileSync('/proc/self/task/' + process.pid + '/children', 'utf8'),
  threads: process.report.getReport().workers.length,
});
(async () => {
  const found = {};
  for (const [way, left] of [['break', 'big'], ['throw', 'big.gz'], ['abort', 'big'], ['finish', 'small']]) {
    const stop = new AbortController();
    try {
      const options = { strategy, threads: 2, tempDir: 'tmp', signal: stop.signal, unmatchedLeft: way === 'finish' ? undefined : 'unmatched' };
      for await (const _ of join(left, 'big', options)) {
        if (way === 'break') break;
        if (way === 'throw') throw 'mine';
        if (way === 'abort') stop.abort('mine');
      }
    } catch (error) {
      if (error !== 'mine') throw error;
    }
    found[way] = leftovers();
  }
  writeFileSync('found', JSON.stringify({ ...found, signals: handlers.filter((name) => /^SIG/.test(name)) }));
})();`;

describe.runIf(process.platform === 'linux')('however the loop is left', () => {
  test.each(STRATEGIES)('nothing remains and nothing is printed, under %s', async (strategy) => {
    const big = lines(60_000, (n) => `${n}\t${'payload '.repeat(4)}`);
    const at = filesAt({ 'caller.cjs': CALLER, big, 'big.gz': gzipSync(big), small: '1\ta\n', 'tmp/.keep': '' });
    const outcome = await run(process.execPath, ['caller.cjs', strategy], {
      cwd: at(),
      env: { MRJOIN_TUNING: AS_IF_LARGE },
    });
    expect(outcome).toMatchObject({ status: 0, stdout: '', stderr: '' });
    const nothing = { temporary: [], outputs: [], open: [], children: '', threads: 0 };
    expect(JSON.parse(readFileSync(at('found'), 'utf8'))).toEqual({
      break: nothing,
      throw: nothing,
      abort: nothing,
      finish: nothing,
      signals: [],
    });
  });
});
