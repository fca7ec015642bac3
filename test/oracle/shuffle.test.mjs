// The mapper and the reducer as Hadoop runs them for the driver, with its Bloom filter and its spread hot keys.
import { ok } from 'node:assert';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { textAt } from '../../src/base/bytes';
import { formatOf } from '../../src/formats/formats';
import { BloomFilter } from '../../src/operators/hash/bloom-filter';
import { scannerOf } from '../../src/operators/table-scanner';
import { buildReport } from '../../src/rules/report';
import { Tally } from '../../src/rules/tally';
import { openFile } from '../../src/storage/local/read';
import { channelFile, NOTES, SIDE_FOLDER } from '../../src/tasks/side-files';
import { decodeSpec, encodeSpec } from '../../src/tasks/task-spec';
import { bash } from '../support/shell.mjs';
import { linesOf, map, reduce } from '../tasks/in-process.mjs';
import { joinCases, TYPES } from './cases.mjs';
import { isMisleadingStart } from './check.mjs';
import { DIALECTS, plainCell } from './dialects.mjs';
import { joinArguments, library, withTuning } from './driver.mjs';
import { expectedOf, expectReport, expectRows, expectUnmatched } from './expected.mjs';
import { inFolder } from './files.mjs';
import { forAll } from './property.mjs';

async function specOf(job, folder) {
  const [inputs, options] = joinArguments(job, folder, 'file');
  const explained = await withTuning({ ...job.tuning, orderedBytes: 0 }, () =>
    library.join(inputs, { ...options, strategy: 'repartition' }).explain(),
  );
  return decodeSpec(/--job (\S+)/.exec(explained)[1]);
}

async function eachKey({ job, files }, table, visit) {
  const scanner = scannerOf(job, table, new Tally(job));
  for await (const block of formatOf(job.tables[table].format).blocks(await openFile(files[table][0]), job)) {
    for (const { count, view, keyStarts, keyEnds } of scanner.scan(block)) {
      for (let row = 0; row < count; row++) if (keyStarts[row] >= 0) visit(view, keyStarts[row], keyEnds[row]);
    }
  }
}

/** The types that write no row of the left table, and of the right, unless it has a partner. */
const MAY_FILTER = [
  ['inner', 'right', 'semi'],
  ['inner', 'left', 'semi', 'anti'],
];

async function withShortcuts(spec, { table, shares, hotKeys }, folder) {
  const keys = new Set();
  await eachKey(spec, table, (...key) => keys.add(textAt(...key)));
  const spread = { table, shares, keys: [...keys].slice(0, hotKeys) };
  if (!MAY_FILTER[table].includes(spec.job.type) || spec.job.tables[table].saveUnmatched) return { ...spec, spread };
  const bloom = BloomFilter.forKeys(5000);
  await eachKey(spec, 1 - table, (...key) => bloom.add(...key));
  const file = join(folder, 'filter');
  writeFileSync(file, bloom.words);
  return { ...spec, spread, filter: { table, file } };
}

/** Three reducers, each with a key's lines in no useful order. */
async function inProcess(spec) {
  const maps = await Promise.all(spec.files.map(([{ path }], table) => map(spec, table, readFileSync(path, 'latin1'))));
  const groups = new Map();
  for (const [index, line] of maps.flatMap(({ channels }) => linesOf(channels[0])).entries()) {
    const [key] = line.split('\t', 1);
    groups.set(key, index % 3 ? [line, ...(groups.get(key) ?? [])] : [...(groups.get(key) ?? []), line]);
  }
  const sorted = [...groups.keys()].sort();
  const reduces = await Promise.all(
    [0, 1, 2].map((reducer) =>
      reduce(spec, sorted.flatMap((key, at) => (at % 3 === reducer ? groups.get(key) : [])).join('')),
    ),
  );
  return {
    channels: [0, 1, 2].map((channel) =>
      Buffer.from(reduces.map(({ channels }) => channels[channel]).join(''), 'latin1'),
    ),
    tallies: [...maps, ...reduces].map(({ tally }) => tally),
  };
}

async function inBundles(spec, folder) {
  const env = { JOB: encodeSpec(spec), [SIDE_FOLDER]: folder };
  const { stderr, bytes } = await bash('mrjoin-map --job $JOB | sort | mrjoin-reduce --job $JOB', { env });
  expect(stderr).toBe('');
  const paths = [1, 2].map((channel) => join(folder, `${channelFile(channel)}-reduce`));
  return {
    channels: [bytes, ...paths.map((path) => (existsSync(path) ? readFileSync(path) : Buffer.alloc(0)))],
    tallies: ['map', 'reduce'].map((role) => JSON.parse(readFileSync(join(folder, `${NOTES}-${role}`)))),
  };
}

function check(job, shortcuts, shuffle) {
  return inFolder(async (folder) => {
    const plain = await specOf(job, folder).catch((error) => ok(isMisleadingStart(error), error));
    if (!plain) return undefined;
    const spec = shortcuts ? await withShortcuts(plain, shortcuts, folder) : plain;
    const expected = await expectedOf(job);
    if (expected.isInvalid) return expect(shuffle(spec, folder)).rejects.toMatchObject({ code: 'REPEATED_KEY' });
    const { channels, tallies } = await shuffle(spec, folder);
    expectRows(channels[0], { ...expected, header: undefined }, 'any');
    for (const [side, { saveUnmatched }] of spec.job.tables.entries()) {
      if (saveUnmatched) expectUnmatched(channels[side + 1], job.tables[side], expected.sides[side].unmatched);
    }
    const tally = new Tally(spec.job);
    for (const part of tallies) tally.merge(part);
    expectReport(
      buildReport(spec.job, { tally, names: ['left', 'right'], condition: expected.condition, notes: [] }),
      expected,
    );
    return { spec, tallies };
  });
}

const shortcutCases = (table) => fc.record({ table, shares: fc.integer({ min: 1, max: 5 }), hotKeys: fc.nat(4) });

test("several reducers agree with SQL, whatever the order of a key's lines", () =>
  forAll(joinCases(), 90, async (job) => void (await check(job, undefined, inProcess))));

test('a filter and spread keys change no row and no count', () =>
  forAll(
    fc.tuple(joinCases({ most: 2, fixed: { validate: undefined } }), shortcutCases(fc.nat(1))),
    100,
    async ([job, shortcuts]) => void (await check(job, shortcuts, inProcess)),
  ));

/** One hot key on both sides and one on each alone, and more hopeless keys than the report's sample lets through. */
function skewedJob(type) {
  const table = (name, keys) => {
    const rows = [...keys, ...Array.from({ length: 4000 }, (_, n) => `${name}${n}`), ''].map((key, n) => [
      plainCell(key),
      plainCell(`v${n}`),
    ]);
    return { dialect: DIALECTS.tsv, header: false, lineEnd: '\n', key: [0], lines: rows, rows };
  };
  const tables = [table('l', [...'hxhhxhhxhbb']), table('r', [...'hyhhyhyhyb'])];
  return { tables, options: { type }, tuning: {} };
}

test.each(TYPES.map((type) => [type, ['inner', 'right'].includes(type) ? 0 : 1]))(
  'the bundles agree with SQL on --type %s, with the shortcuts on table %i',
  async (type, table) => {
    const { spec, tallies } = await check(skewedJob(type), { table, shares: 7, hotKeys: 2 }, inBundles);
    const [mapped, reduced] = tallies;
    // The one null key is counted by the mapper in any case.
    expect(mapped.counts.sides[table].unmatched > 1).toBe(type !== 'full');
    expect(spec.spread.keys).toEqual(['h', 'xy'[table]]);
    expect(reduced.examples.spread).toEqual([['h', [6, 5]]]);
  },
);
