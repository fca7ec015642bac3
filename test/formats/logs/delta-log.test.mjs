import { rmSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { filesAt, join, rowsOf } from '../../support/library.mjs';
import { NO_MATCH, save, sql, textOf, through, written } from '../parquet/support.mjs';
import {
  add,
  CHANGED_TABLE,
  commits,
  field,
  ids,
  jsonLines,
  logFile,
  metaData,
  protocol,
  remove,
} from './delta-tables.mjs';

const ID = metaData([field('id', 'long')]);
const FILES = { ...NO_MATCH, 't/1.parquet': ids(1), 't/2.parquet': ids(2), 't/3.parquet': ids(3) };
const ALL_ROWS = 'day,id,note\n2024-01-01,1,\n2024-01-02,3,new\n,4,\n';

test('a table has the files, the columns and the partition values that its log leaves', async () => {
  const at = filesAt({ ...NO_MATCH, ...CHANGED_TABLE, 'r.csv': 'day,w\n2024-01-02,x\n' });
  expect(await textOf(at('t'), at, { leftOn: 'id' })).toBe(ALL_ROWS);
  expect(await rowsOf(join([at('t'), at('r.csv')], { on: 'day', select: 'w' }))).toEqual([['x']]);
  expect(await textOf(at('t'), at, { partitions: false })).toBe('id,note\n1,\n3,new\n4,\n');
  await through(at('t'), at, { leftOn: 'id', output: at('o.parquet') }).run();
  expect((await sql(`DESCRIBE FROM '${at('o.parquet')}'`)).map(([, type]) => type)).toEqual([
    'DATE',
    'BIGINT',
    'VARCHAR',
  ]);
});

test('a path or a glob inside a table goes by its log, and a file that is named in full does not', async () => {
  const at = filesAt({ ...NO_MATCH, ...CHANGED_TABLE });
  symlinkSync(at('t/day=2024-01-01'), at('link'));
  const read = (path) => textOf(`${at('')}/${path}`, at, { leftOn: 'id' });
  for (const path of ['t/', 't/*', 't/**/*.parquet', '[t]']) expect(await read(path)).toBe(ALL_ROWS);
  for (const path of ['t/day=2024-01-01', 't/day=*/*.parquet', 'link'])
    expect(await read(path)).toBe('day,id,note\n2024-01-01,1,\n');
  expect(await read('t/day=2024-01-01/old.parquet')).toBe('id\n1\n2\n');
  await expect(read('t/*/old.*')).rejects.toThrow(/inside a Delta Lake table.*none of its files/);
  await expect(read('.')).rejects.toThrow(/has a Delta Lake table among its files/);
});

test('a table with no files has its columns', async () => {
  const at = filesAt({ ...FILES, ...commits([[protocol(), ID, add('1.parquet')], [remove('./1.parquet')]]) });
  expect(await textOf(at('t'), at)).toBe('id\n');
});

/** DuckDB writes the actions with the types that a checkpoint has. */
async function saveCheckpoint(at, name, actions) {
  writeFileSync(at('actions.jsonl'), jsonLines(actions));
  const file = 'STRUCT(path VARCHAR, partitionValues MAP(VARCHAR, VARCHAR))';
  const columns = `{add: '${file}', remove: '${file}', sidecar: 'STRUCT(path VARCHAR)',
    protocol: 'STRUCT(minReaderVersion INT, readerFeatures VARCHAR[])',
    metaData: 'STRUCT(schemaString VARCHAR, partitionColumns VARCHAR[], configuration MAP(VARCHAR, VARCHAR))'}`;
  await save(`FROM read_json('${at('actions.jsonl')}', columns = ${columns})`, at(name));
}

const START = [protocol(), metaData([field('id', 'long'), field('p', 'string')], ['p'])];
const ADDS = [add('1.parquet', { p: 'é\t"' }), add('2.parquet', { p: 'b' })];
const partOf = (version, part) => logFile(version, `checkpoint.000000000${part}.0000000002.parquet`);

test.each([
  ['of one file', { [logFile(5, 'checkpoint.parquet')]: [...START, ...ADDS, remove('3.parquet')] }],
  [
    'of two parts, before one that lacks a part',
    { [partOf(5, 1)]: [ADDS[0]], [partOf(5, 2)]: [...START, ADDS[1]], [partOf(6, 1)]: START },
  ],
  [
    'with sidecars',
    {
      [logFile(5, 'checkpoint.80a083e8-7026-4e79-81be-64bd76c43a11.parquet')]: [
        protocol(['v2Checkpoint']),
        START[1],
        { sidecar: { path: 's.parquet' } },
      ],
      't/_delta_log/_sidecars/s.parquet': ADDS,
    },
  ],
])('the commits are replayed on a checkpoint %s', async (_, checkpoints) => {
  const later = commits([[remove('2.parquet'), add('3.parquet', { p: '' })]], 6);
  const at = filesAt({
    ...FILES,
    ...later,
    't/_delta_log/_sidecars/other': '',
    't/_delta_log/_last_checkpoint': '{"ver',
  });
  for (const [name, actions] of Object.entries(checkpoints)) await saveCheckpoint(at, name, actions);
  expect(await textOf(at('t'), at)).toBe('id,p\n1,"é\t"""\n3,\n');
});

test.each([
  ['timestamp', '2024-01-01 10:00:00.120000', '2024-01-01T10:00:00.12Z'],
  ['timestamp', '2024-01-01T10:00:00.000000Z', '2024-01-01T10:00:00Z'],
  ['timestamp_ntz', '2024-01-01 10:00:00', '2024-01-01T10:00:00'],
  ['decimal(10,8)', '1E-8', '0.00000001'],
  ['decimal(5,2)', '-1.5', '-1.50'],
  ['double', '1.0E10', '10000000000'],
  ['binary', '\\u0061\\u0062', 'ab'],
])('a partition value of type %s, %s, is spelled as a stored one is', async (type, value, text) => {
  const at = filesAt({
    ...FILES,
    ...commits([
      [protocol(), metaData([field('id', 'long'), field('p', type)], ['p']), add('1.parquet', { p: value })],
    ]),
  });
  expect(await textOf(at('t'), at)).toBe(`id,p\n1,${text}\n`);
});

test.each(['name', 'id'])('columns are renamed, dropped and widened under column mapping by %s', async (mode) => {
  const mapped = (name, type, id) =>
    field(name, type, {
      'delta.columnMapping.id': id,
      'delta.columnMapping.physicalName': `${mode === 'id' ? 'other' : 'c'}${id}`,
    });
  const user = { type: 'struct', fields: [mapped('since', 'timestamp_ntz', 4), mapped('added', 'string', 9)] };
  const fields = [mapped('c2', 'decimal(12,2)', 1), mapped('user', user, 2), mapped('ratio', 'double', 5)];
  const schema = metaData(fields, [], { 'delta.columnMapping.mode': mode });
  const at = filesAt({
    ...FILES,
    ...commits([[protocol(['columnMapping', 'typeWidening']), schema, add('1.parquet')]]),
  });
  const fieldIds = ', FIELD_IDS {c1: 1, c2: {__duckdb_field_id: 2, c3: 3, c4: 4}, c5: 5}';
  await save("SELECT 7 c1, {'c3': 'dropped', 'c4': DATE '2024-01-01'} c2, 0.1::FLOAT c5", at('t/1.parquet'), fieldIds);
  expect(await textOf(at('t'), at, { outputFormat: 'tsv', select: '*,user.since,user.added' })).toBe(
    'c2\tuser\tratio\tuser.since\tuser.added\n7.00\t{"since":"2024-01-01T00:00:00","added":null}\t0.10000000149011612\t2024-01-01T00:00:00\tNULL\n',
  );
});

const VECTOR = { deletionVector: { storageType: 'u', pathOrInlineDv: 'ab', offset: 1, cardinality: 1 } };

test('deletion vectors are refused only while a file has one', async () => {
  const versions = [
    [protocol(['deletionVectors']), ID, add('1.parquet')],
    [add('1.parquet', {}, VECTOR), remove('1.parquet')],
  ];
  const at = filesAt({ ...FILES, ...commits(versions) });
  await expect(textOf(at('t'), at)).rejects.toThrow(/uses deletion vectors/);
  writeFileSync(at(logFile(2)), jsonLines([remove('1.parquet', VECTOR), add('2.parquet')]));
  expect(await textOf(at('t'), at)).toBe('id\n2\n');
});

test.each([
  [commits([[protocol(['catalogManaged']), ID]]), /the feature "catalogManaged"/],
  [commits([[{ protocol: { minReaderVersion: 4 } }, ID]]), /reader version 4/],
  [commits([[protocol(['variantType']), metaData([field('v', 'variant')])]]), /the type "variant" in its column "v"/],
  [
    commits([[protocol(), ID, add('gone.parquet')]]),
    /gone.parquet: the table's log names this file, but it is not there/,
  ],
  [{ ...commits([[protocol(), ID, add('1.parquet')]]), 't/1.parquet': '' }, /1.parquet: .* it is empty/],
  [commits([[protocol(), ID, add('s3a://bucket/1.parquet')]]), /on another file system/],
  [
    { ...commits([[protocol(), ID, add('1.parquet')]]), 't/1.parquet': written({ id: ['x'] }) },
    /"id" is string in this file, but int64/,
  ],
  [
    commits([[protocol(), metaData([field('id', 'long')], ['id']), add('1.parquet', { id: 'x' })]]),
    /"x" does not fit the type int64/,
  ],
  [commits([[protocol(), ID]], 1), /version 0 is missing/],
  [{ ...commits([[protocol(), ID]]), ...commits([[add('1.parquet')]], 2) }, /version 1 is missing/],
  [{ [logFile(0)]: `${jsonLines([protocol(), ID])}{"add":{"pa` }, /0.json:3: the table's log is damaged/],
  [commits([[protocol(), ID, { add: { path: 7 } }]]), /0.json:3: the table's log is damaged/],
  [commits([[protocol()]]), /it has no schema/],
])('a log that cannot be honoured is refused: %#', async (log, message) => {
  const at = filesAt({ ...FILES, ...log });
  await expect(textOf(at('t'), at)).rejects.toThrow(message);
});

test('a log past its limits is refused before it is read', async () => {
  const at = filesAt({ ...FILES, ...commits([[protocol(), ID]]) });
  truncateSync(at(logFile(0)), 600 << 20);
  await expect(textOf(at('t'), at)).rejects.toThrow(/larger than the limit of 512 MB/);
  rmSync(at(logFile(0)));
  await save('SELECT NULL::INT AS txn FROM range(2000001)', at(logFile(0, 'checkpoint.parquet')));
  await expect(textOf(at('t'), at)).rejects.toThrow(/larger than the limit of 2,000,000 entries/);
});
