import { expect, test } from 'vitest';
import { streamingArguments } from '../../../src/runners/hadoop/streaming-command.ts';

const LEAST_SPLIT = 'mapreduce.input.fileinputformat.split.minsize';

function argumentsFor({ dialect = {}, ...job } = {}) {
  const tables = [{ dialect: { delimiter: '\t', skip: 0, ...dialect } }];
  const files = [[{ path: 'hdfs:///a b' }], [{ path: 'hdfs:///a b' }]];
  const spec = { job: { tables, maxRowBytes: 1000 }, files };
  const usual = { jar: 's.jar', name: 'n', jobArgument: 'WORD', files: ['/m', '/r'], output: '/out', reducers: 2 };
  return streamingArguments({ ...usual, properties: {}, spec, ...job });
}

const propertiesOf = (args) =>
  Object.fromEntries(args.filter((_, index) => args[index - 1] === '-D').map((setting) => setting.split(/=(.*)/s)));

test("generic options come before Streaming's, and a file on both sides is one input", () => {
  const args = argumentsFor();
  expect(args.lastIndexOf('-D')).toBeLessThan(args.indexOf('-files'));
  expect(args.slice(args.indexOf('-files'), args.indexOf('-partitioner'))).toEqual([
    ...['-files', '/m,/r', '-input', 'hdfs:///a b', '-output', '/out'],
    ...['-mapper', 'mrjoin-map --job WORD', '-reducer', 'mrjoin-reduce --job WORD'],
  ]);
});

test('a map-only job has no reducer, and its rows gain no tab', () => {
  const args = argumentsFor({ reducers: 0 });
  expect(args).not.toContain('-reducer');
  expect(propertiesOf(args)).toMatchObject({ 'mapreduce.job.reduces': '0', 'stream.map.output': 'keyonlytext' });
});

test("the user's properties pass, except over those that the result depends on", () => {
  const properties = { 'my.note': `a 'b' $c`, 'mapreduce.partition.keypartitioner.options': '-k2,2' };
  expect(propertiesOf(argumentsFor({ properties }))).toMatchObject({
    'my.note': `a 'b' $c`,
    'mapreduce.partition.keypartitioner.options': '-k1,1',
  });
});

test.each([
  ['plain rows split anywhere', {}, '1'],
  ['the first split holds a measured preamble', { header: {}, preambleBytes: 70_000 }, '70000'],
  ['the first split holds any header of several files', { header: {} }, String(2 ** 26 + 1000)],
  ['the first split holds any skipped lines of several files', { skip: 3 }, String(2 ** 26 + 1000)],
  ['CSV is not split', { delimiter: ';' }, '9223372036854775807'],
])('%s', (_, dialect, least) => {
  expect(propertiesOf(argumentsFor({ dialect, properties: { [LEAST_SPLIT]: '1' } }))[LEAST_SPLIT]).toBe(least);
});

test('splits are 256 MB, unless the user asks for a number of maps', () => {
  expect(propertiesOf(argumentsFor({ dialect: { header: {} } }))[LEAST_SPLIT]).toBe(String(2 ** 28));
  expect(propertiesOf(argumentsFor({ properties: { 'mapreduce.job.maps': '9' } }))[LEAST_SPLIT]).toBe('1');
});
