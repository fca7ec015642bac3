import { expect, test } from 'vitest';
import { sql } from '../../formats/parquet/support.mjs';
import { asIfLarge, FILES, lines } from './json-keys.mjs';
import { hdfs, site } from './site.mjs';

const onBothRunners = (own, table, options, splitBytes) =>
  Promise.all([
    own.onHadoop('join', hdfs(table), hdfs('names.csv'), '--on', 'id', ...options('hadoop'), ...asIfLarge(splitBytes)),
    own.mrjoin('join', table, 'names.csv', '--on', 'id', ...options('local')),
  ]);

/** Writes the join as Parquet on both runners, and returns the columns, which must have the same types and rows. */
async function columnsOf(own, table, more = [], splitBytes = undefined) {
  for (const { status, stderr } of await onBothRunners(
    own,
    table,
    (name) => [...more, '-o', `${name}.parquet`],
    splitBytes,
  ))
    expect(status, stderr).toBe(0);
  const read = async (name) => {
    const from = `FROM '${own.cwd}/${name}.parquet'`;
    return {
      columns: (await sql(`DESCRIBE ${from}`)).map(([name, type]) => `${name} ${type}`),
      rows: await sql(`${from} ORDER BY ALL`),
    };
  };
  const local = await read('local');
  expect(await read('hadoop')).toEqual(local);
  return local.columns;
}

test('a job finds the columns and types that one machine does, and the driver reads no rows', async () => {
  const own = site(FILES);
  expect(await columnsOf(own, 'events', ['--select', 'left.*,user.name'])).toEqual([
    ...['id BIGINT', 'amount DOUBLE', 'user JSON', 'last BOOLEAN', 'other JSON', 'user.name VARCHAR'],
  ]);
  expect(own.requests('job')).toHaveLength(2);
  expect(own.requests('read').filter(({ path }) => path.includes('events/'))).toEqual([]);
});

test('the first bad line is named by its number in the file, whichever split has it', async () => {
  const [hadoop, local] = await onBothRunners(site(FILES), 'bad.jsonl', () => []);
  expect(local.stderr).toContain('bad.jsonl:181: this is not JSON');
  expect([hadoop.status, hadoop.stderr.replace('hdfs:///', '')]).toEqual([1, local.stderr]);
});

test('an inner key gets its type from every row, even from a split that has too many other keys', async () => {
  const many = Object.fromEntries(Array.from({ length: 1100 }, (_, key) => [`k${key}`, 0]));
  const maps = [{ kept: 1 }, { ...many, kept: 'text' }].map((map) => lines(1, () => ({ id: 1, map })));
  const own = site({ ...FILES, 'maps/a.jsonl': maps[0].padStart(9000), 'maps/b.jsonl': maps[1] });
  expect(await columnsOf(own, 'maps', ['--select', 'map.kept'], 9000)).toEqual(['map.kept VARCHAR']);
  expect(own.requests('job')).toHaveLength(3);
});

test('too many keys are refused, even if no one split has them all', async () => {
  const wide = (name) => lines(5001, (row) => ({ [name + row]: 0 }));
  const own = site({ ...FILES, 'wide/a.jsonl': wide('a'), 'wide/b.jsonl': wide('b') });
  const [hadoop] = await onBothRunners(own, 'wide', () => [], wide('a').length);
  expect(hadoop.stderr).toMatch(/b\.jsonl:\d+: by this line the rows have more than 10,000 different keys/);
});

test('--explain goes by a sample, and starts no job', async () => {
  const own = site(FILES);
  const [hadoop] = await onBothRunners(own, 'events', () => ['--explain']);
  expect(hadoop.stdout, hadoop.stderr).toMatch(/# left: .*2 files, jsonl, 5 columns/);
  expect(own.requests('job')).toEqual([]);
});
