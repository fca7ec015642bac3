// The caller's own streams, callbacks and signals.
import { getEventListeners } from 'node:events';
import { createReadStream, readdirSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { Readable, Writable } from 'node:stream';
import { describe, expect, test } from 'vitest';
import { AS_IF_LARGE, filesAt, join, LIBRARY, lines, rowsOf, STRATEGIES } from '../support/library.mjs';
import { bash, run } from '../support/shell.mjs';

const TABLES = { l: '1\ta\n2\tb\n', r: '1\tx\n' };
const ROWS = [['1', 'a', '1', 'x']];
const USED_UP = { code: 'USAGE', message: expect.stringContaining('table 1 is a stream that has already been read') };

async function* generated() {
  yield TABLES.l;
}

describe.each([
  ['a generator', generated],
  ['a Readable', () => Readable.from([TABLES.l])],
  ['a file stream', (at) => createReadStream(at('l'))],
  ['a web stream', () => new Blob([TABLES.l]).stream()],
  ['a named stream', () => ({ name: 'l.tsv', stream: generated() })],
])('%s is never taken for empty', (_, make) => {
  test('after explain()', async () => {
    const at = filesAt(TABLES);
    const job = join(make(at), at('r'));
    await job.explain();
    await expect(job.run()).rejects.toMatchObject(USED_UP);
  });

  test('in a second job', async () => {
    const at = filesAt(TABLES);
    const stream = make(at);
    expect(await rowsOf(join(stream, at('r')))).toEqual(ROWS);
    await expect(rowsOf(join(stream, at('r')))).rejects.toMatchObject(USED_UP);
  });
});

test.each(['-', '/dev/stdin'])('%s is refused after explain()', async (path) => {
  const script = `const job = require(process.env.LIBRARY).join('${path}', 'r'); job.explain().then(() => job.run()).catch((error) => console.log(error.reason))`;
  const { stdout } = await bash('cat l | node -e "$SCRIPT"', {
    cwd: filesAt(TABLES)(),
    env: { LIBRARY, SCRIPT: script },
  });
  expect(stdout).toContain('already been read');
});

test('a stream that the caller has read to its end is refused', async () => {
  const stream = Readable.from([TABLES.l]);
  await stream.toArray();
  await expect(join(stream, filesAt(TABLES)('r')).run()).rejects.toMatchObject(USED_UP);
});

test('files can be explained and then joined', async () => {
  const at = filesAt(TABLES);
  const job = join(at('l'), at('r'));
  expect(await job.explain()).toContain('broadcast');
  expect(await rowsOf(job)).toEqual(ROWS);
});

test('an iterable that starts again may serve many jobs', async () => {
  const [table, right] = [{ [Symbol.asyncIterator]: generated }, filesAt(TABLES)('r')];
  expect([await rowsOf(join(table, right)), await rowsOf(join(table, right))]).toEqual([ROWS, ROWS]);
});

test('a readline interface is refused', async () => {
  const at = filesAt(TABLES);
  const job = join(createInterface({ input: Readable.from([TABLES.l]) }), at('r'));
  await expect(rowsOf(job)).rejects.toMatchObject({ code: 'USAGE', message: expect.stringContaining('readline') });
});

test.each([
  [
    'input',
    (error, at) =>
      join(
        new Readable({
          read() {
            this.destroy(error);
          },
        }),
        at('r'),
      ),
  ],
  ['output', (error, at) => join(at('l'), at('r'), { output: new Writable({ write: (_, __, done) => done(error) }) })],
])("the error of the caller's %s stream is the cause", async (_, make) => {
  const mine = new Error('connection lost');
  const error = await make(mine, filesAt(TABLES))
    .run()
    .catch((thrown) => thrown);
  expect(error.cause).toBe(mine);
  expect(error.message).not.toContain('bug');
});

test('jobs at once on one signal leave no listener', async () => {
  const at = filesAt(TABLES);
  const { signal } = new AbortController();
  const jobs = Array.from({ length: 24 }, () => join(at('l'), at('r'), { signal }));
  await Promise.all(jobs.map((job, index) => [rowsOf, () => job.run(), () => job.explain()][index % 3](job)));
  expect(getEventListeners(signal, 'abort')).toEqual([]);
});

// A crash of the host, or a warning, shows only in a process of its own.
async function hosted(job, files = {}) {
  const at = filesAt({ ...TABLES, ...files, 'tmp/.keep': '' });
  const before = readdirSync(at(), { recursive: true }).sort();
  const script = `const { join } = require(${JSON.stringify(LIBRARY)}); const mine = new Error('mine');
    (${job}).then(() => console.log('resolved'), (error) => console.log('rejected', (error.cause ?? error).message));`;
  const outcome = await run(process.execPath, ['-e', script], {
    cwd: at(),
    env: { MRJOIN_TUNING: AS_IF_LARGE, TMPDIR: at('tmp') },
  });
  expect(outcome).toMatchObject({ status: 0, stderr: '' });
  expect(readdirSync(at(), { recursive: true }).sort()).toEqual(before);
  return outcome.stdout;
}

describe.each(STRATEGIES)('under %s', (strategy) => {
  test.each(['() => { throw mine; }', 'async () => { throw mine; }'])('onProgress: %s rejects', async (onProgress) => {
    const job = `join('big', 'big', { strategy: '${strategy}', threads: 2, output: 'out', onProgress: ${onProgress} }).run()`;
    expect(await hosted(job, { big: lines(60_000, (n) => `${n}\tpayload`) })).toBe('rejected mine\n');
  });
});

test.each([
  "join('l', 'r', { output: fs.createWriteStream('no/out'), unmatchedLeft: 'rest' }).run()",
  "join('l', 'r', { output: fs.createWriteStream('no/out'), type: 'anti', on: 1, rightOn: 1, leftSkip: 2 }).run()",
  "join('l*', fs.createReadStream('no/in'), { output: 'out' }).run()",
])('a stream that cannot open rejects: %s', async (job) => {
  expect(await hosted(job)).toMatch(/^rejected ENOENT/);
});

test('many jobs on one signal raise no warning', async () => {
  const jobs = "Array.from({ length: 24 }, () => join('l', 'r', { signal, threads: 1 }).run())";
  expect(await hosted(`(({ signal }) => Promise.all(${jobs}))(new AbortController())`)).toBe('resolved\n');
});

test.each(['max:at', 'MAX:at'])('a table with no rows has the column of rightKeep: %s', async (rightKeep) => {
  const job = join([{ id: 1 }], [], { on: 'id', type: 'anti', rightKeep });
  expect(await job.toArray()).toEqual([{ id: 1 }]);
});
