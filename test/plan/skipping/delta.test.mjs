import { expect, test } from 'vitest';
import {
  add,
  CHANGED_TABLE,
  commits,
  field,
  ids,
  logFile,
  metaData,
  protocol,
} from '../../formats/logs/delta-tables.mjs';
import { save, written } from '../../formats/parquet/support.mjs';
import { filesAt } from '../../support/library.mjs';
import { filtered, NO_ROWS } from './support.mjs';

const DAMAGED = 'not Parquet';
const statistics = (least, greatest) => JSON.stringify({ numRecords: 2, minValues: least, maxValues: greatest });

test("files are skipped by the log's partition values, whatever their folders are called", async () => {
  const at = filesAt({ ...NO_ROWS, ...CHANGED_TABLE, 't/day=2024-01-01/a b%.parquet': DAMAGED });
  expect(await filtered('t', at, 'year(day) = 2024 and day(day) = 2')).toEqual({
    header: 'day,id,note',
    rows: ['2024-01-02,3,new'],
    skipped: '2 of 3 files',
  });
  expect(await filtered('t', at, "day > '2025-01-01'")).toEqual({
    header: 'day,id,note',
    rows: [],
    skipped: '3 of 3 files',
  });
});

test('statistics go by the stored names of columns and fields, and a file with none is read', async () => {
  const mapped = (name, type, stored) => field(name, type, { 'delta.columnMapping.physicalName': stored });
  const fields = [
    mapped('id', 'long', 'n'),
    mapped('n', { type: 'struct', fields: [mapped('k', 'long', 'c2')] }, 'c1'),
  ];
  const at = filesAt({
    ...NO_ROWS,
    't/a.parquet': DAMAGED,
    't/b.parquet': written({ n: { data: [1n, 7n], type: 'INT64' } }),
    ...commits([
      [
        protocol(['columnMapping']),
        metaData(fields, [], { 'delta.columnMapping.mode': 'name' }),
        add('a.parquet', {}, { stats: statistics({ n: 1, c1: { c2: 3 } }, { n: 2, c1: { c2: 4 } }) }),
        add('b.parquet', {}, { stats: '{"cut short' }),
      ],
    ]),
  });
  expect(await filtered('t', at, 'id > 2 or n.k < 3')).toMatchObject({ rows: ['7,'], skipped: '1 of 2 files' });
});

test.each([
  ['stats', `'${statistics({ id: 1 }, { id: 2 })}'`],
  ['stats_parsed', "{'numRecords': 2, 'minValues': {'id': 1}, 'maxValues': {'id': 2}}"],
])("a checkpoint's %s are used", async (name, value) => {
  const later = [protocol(), metaData([field('id', 'long')]), add('b.parquet')];
  const at = filesAt({ ...NO_ROWS, 't/a.parquet': DAMAGED, 't/b.parquet': ids(3), ...commits([later], 6) });
  await save(`SELECT {'path': 'a.parquet', '${name}': ${value}} AS add`, at(logFile(5, 'checkpoint.parquet')));
  expect(await filtered('t', at, 'id = 3')).toMatchObject({ rows: ['3'], skipped: '1 of 2 files' });
});

test.each([
  [
    'timestamp',
    "TIMESTAMPTZ '2024-01-01 00:00:00.000999Z'",
    '2024-01-01T01:00:00.000+01:00',
    "v > '2024-01-01T00:00:00Z'",
  ],
  ['timestamp_ntz', "TIMESTAMP '2024-01-01 00:00:00.000999'", '2024-01-01 00:00:00', "v > '2024-01-01'"],
  ['double', '0.1::FLOAT', 0.1, 'v != 0.1 and v < 1'],
  ['float', '0.1::FLOAT', Math.fround(0.1), 'v <= 0.1'],
  ['decimal(20,2)', '9007199254740993.01::DECIMAL(20,2)', 9007199254740994, 'v < 9007199254740994'],
])('a rounded bound of a %s loses no row', async (type, value, bound, condition) => {
  const file = add('a.parquet', {}, { stats: statistics({ v: bound }, { v: bound }) });
  const at = filesAt({ ...NO_ROWS, ...commits([[protocol(['typeWidening']), metaData([field('v', type)]), file]]) });
  await save(`SELECT ${value} v`, at('t/a.parquet'));
  expect((await filtered('t', at, condition)).rows).toHaveLength(1);
});
