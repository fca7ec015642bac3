import { afterEach, expect, test, vi } from 'vitest';
import { checkInputFormat, checkShuffleSettings, KEY_PARTITIONER } from '../../src/tasks/job-checks';

afterEach(() => vi.unstubAllEnvs());

function set(properties) {
  for (const [name, value] of Object.entries(properties)) vi.stubEnv(name.replaceAll('.', '_'), value);
}

const TASK = { 'mapreduce.task.id': 'task_1_0001_m_000000', 'mapreduce.job.reduces': '4' };
const TWO_FIELDS = { 'stream.num.map.output.key.fields': '2' };
const PARTITIONER = { 'mapred.partitioner.class': KEY_PARTITIONER };
const partitionOn = (fields) => ({ ...PARTITIONER, 'mapreduce.partition.keypartitioner.options': fields });
const compareOn = (fields) => ({ 'mapreduce.partition.keycomparator.options': fields });

test.each([
  [{}],
  [{ ...TWO_FIELDS, 'mapreduce.job.reduces': '1' }],
  [{ ...TWO_FIELDS, ...partitionOn('-k1,1') }],
  [{ ...TWO_FIELDS, ...PARTITIONER, 'num.key.fields.for.partition': '1' }],
  [{ ...TWO_FIELDS, ...partitionOn('-k1,1'), ...compareOn('-k1,1 -k2,2r') }],
  [compareOn('-k1,1')],
])('a task accepts %j', (properties) => {
  set({ ...TASK, ...properties });
  expect(checkShuffleSettings).not.toThrow();
});

test.each([
  ['stream.num.map.output.key.fields=2', TWO_FIELDS],
  ['stream.num.map.output.key.fields=2', { ...TWO_FIELDS, ...PARTITIONER }],
  ['stream.num.map.output.key.fields=2', { ...TWO_FIELDS, ...partitionOn('-k1,2') }],
  ['stream.num.map.output.key.fields=2', { ...TWO_FIELDS, 'mapreduce.partition.keypartitioner.options': '-k1,1' }],
  ['stream.map.output=keyonlytext', { 'stream.map.output': 'keyonlytext' }],
  ['stream.map.output.field.separator', { 'stream.map.output.field.separator': ',' }],
  ['keycomparator.options=-k1,1n', compareOn('-k1,1n')],
  ['keycomparator.options=-k1,1', { ...TWO_FIELDS, ...partitionOn('-k1,1'), ...compareOn('-k1,1') }],
  ['group.comparator.class', { 'mapreduce.job.output.group.comparator.class': 'Grouper' }],
])('a task names %s in refusing %j', (setting, properties) => {
  set(properties);
  expect(checkShuffleSettings).not.toThrow();
  set(TASK);
  expect(checkShuffleSettings).toThrow(setting);
});

test('an input format that mixes files or adds offsets is refused where that matters', () => {
  set({ 'mapred.input.format.class': 'org.apache.hadoop.mapred.lib.CombineTextInputFormat' });
  expect(() => checkInputFormat(true)).toThrow('mixes files in one task');
  expect(() => checkInputFormat(false)).toThrow('-D stream.map.input.ignoreKey=true');
  set({ 'stream.map.input.ignoreKey': 'true' });
  expect(() => checkInputFormat(false)).not.toThrow();
});
