import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RowScanner } from '../../src/formats/delimited/row-scanner';
import { Kernel, kernelSpace } from '../../src/kernel/kernel';
import { HeldTables } from '../../src/operators/hash/build-table';
import { HashJoin } from '../../src/operators/hash/hash-join';
import { noHits } from '../../src/operators/hash/match-counts';
import { Tally } from '../../src/rules/tally';
import { bash, DIST, folderWith } from '../support/shell.mjs';
import { joinSpec } from '../tasks/jobs.mjs';

const ARENA_BYTES = 1 << 23;
const space = kernelSpace(readFileSync(join(DIST, 'kernel.wasm')), ARENA_BYTES, 2);
const block = (text) => ({ bytes: Buffer.from(text, 'latin1') });

/** The output and the tally, or the error; and whether the kernel took the rows. */
function probe(job, texts, streamed, withKernel) {
  const memory = space.memory.buffer;
  const held = HeldTables.create(job, streamed, { bytes: ARENA_BYTES / 2, bytesPerKey: 0, memory }, 0);
  const kernel = withKernel ? new Kernel(space, 1) : undefined;
  try {
    held.add(1 - streamed, new RowScanner(job.tables[1 - streamed], job).scan(block(texts[1 - streamed])));
    const [tally, hits] = [new Tally(job), noHits(held.index.size)];
    const scanner = new RowScanner(job.tables[streamed], job, undefined, kernel?.scan);
    const rows = scanner.scan(block(texts[streamed]));
    const hashJoin = new HashJoin(job, held, tally, kernel);
    let output = '';
    for (const chunks of [hashJoin.stream(rows, hits), hashJoin.finish(hits)]) {
      for (const { bytes } of chunks) output += bytes.toString('latin1');
    }
    const { lines, widest } = scanner;
    return [{ output, lines, widest, nullKeys: rows.nullKeys, tally: tally.toJSON() }, kernel?.has(rows)];
  } catch (error) {
    return [{ fault: error.toJSON() }, false];
  }
}

const LONG = 'k'.repeat(15);
const PLAIN = ['1', '2', 'abc', 'abcd', 'abcde', LONG, `${LONG}a`, `${LONG}b`, `${LONG}aa`, `${LONG}ab`, '\xff\x01\0'];
const cell = fc.oneof(
  { arbitrary: fc.constantFrom(...PLAIN, LONG.repeat(5), '', 'NULL'), weight: 80 },
  fc.constantFrom(' ', '"1"', '\t', '\r', '\n', '\xef\xbb\xbf1'),
);
const text = fc
  .array(fc.tuple(cell, cell, cell, fc.constantFrom('\n', '\n', '\r\n', '\n\n')), { maxLength: 14 })
  .map((rows) => rows.map(([a, b, c, end]) => `${a}\t${b}\t${c}${end}`).join(''));

test('the kernel gives what the plain code gives', () => {
  let taken = 0;
  const cases = fc.record({
    texts: fc.tuple(text, text),
    type: fc.constantFrom('inner', 'left', 'right', 'full', 'semi', 'anti'),
    streamed: fc.constantFrom(0, 1),
    column: fc.constantFrom(0, 1, 2, 0, 1, 2, 3),
    width: fc.constantFrom(undefined, undefined, 3, 3, 2, 4),
    hashMask: fc.constantFrom(-1, -1, 3, 0),
    chunkBytes: fc.constantFrom(1, 1 << 19),
  });
  fc.assert(
    fc.property(cases, ({ texts, type, streamed, column, width, ...tuning }) => {
      const { job: plain } = joinSpec(type);
      const tables = plain.tables.map((table) => ({ ...table, key: [column], width, filler: width && 'NULL' }));
      const job = { ...plain, tables, diagnose: true, tuning: { ...plain.tuning, ...tuning } };
      const [result, wasTaken] = probe(job, texts, streamed, true);
      expect(result).toEqual(probe(job, texts, streamed, false)[0]);
      taken += Number(wasTaken);
    }),
    { seed: 1, numRuns: 3000 },
  );
  expect(taken).toBeGreaterThan(1000);
});

test.each([
  ['many batches', 2000, 1],
  ['more output than the kernel has room for', 40, 60_000],
  ['rows longer than that room', 2, 1_100_000],
])('so it does with %s', (_, count, length) => {
  const rows = (tail) => Array.from({ length: count }, (_, n) => `${(n * 7) % count}\t${tail}${n}\n`).join('');
  const texts = [rows('x'.repeat(length)), `${rows('y')}0\tagain\n`];
  const [result, wasTaken] = probe(joinSpec('inner').job, texts, 1, true);
  expect(wasTaken).toBe(true);
  expect(result.tally.counts.written).toBe(count + 1);
  expect(result.output === probe(joinSpec('inner').job, texts, 1, false)[0].output).toBe(true);
});

test.runIf(process.platform === 'linux')('a join runs where WebAssembly cannot reserve its addresses', async () => {
  const cwd = folderWith({ l: '1\ta\n2\tb\n', r: '1\tx\n' });
  const env = { MRJOIN_TUNING: '{"kernelBytes":0,"inlineBytes":0}' };
  const { stdout, stderr } = await bash('ulimit -v 4000000 && mrjoin join l r -q --threads 8', { cwd, env });
  expect({ stdout, stderr }).toEqual({ stdout: '1\ta\t1\tx\n', stderr: '' });
});
