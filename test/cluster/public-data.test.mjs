import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { expectSame, place } from './cluster.mjs';

const DATA = process.env.MRJOIN_DATA;
if (!DATA) console.warn('Skipping the cluster tests on public data: MRJOIN_DATA is not set.');

const TYPES = ['inner', 'left', 'right', 'full', 'semi', 'anti'];
const REDUCERS = [1, 4, 5];
const SPLITS = ['-D', 'mapreduce.job.maps=3'];

const { MRJOIN_EVERY_COMBINATION: EVERY } = process.env;

/** These pairs of a type and a number of reducers or, with MRJOIN_EVERY_COMBINATION set, all of them. */
const combinations = (...usual) => (EVERY ? TYPES.flatMap((type) => REDUCERS.map((count) => [type, count])) : usual);

describe.skipIf(!DATA).concurrent('public data on YARN', () => {
  let site;
  beforeAll(async () => {
    const paths = [
      'openflights/routes.dat',
      'openflights/airports.dat',
      'royal92/child-parent.tsv',
      'royal92/people.tsv',
    ];
    site = await place(
      Object.fromEntries(paths.map((path) => [path.replace(/.*\//, ''), readFileSync(join(DATA, path))])),
    );
  });
  const shuffled = (reducers) => ['--strategy', 'repartition', '--reducers', String(reducers), ...SPLITS];

  // Uploaded tables are in the inner form, which splits anywhere.
  test.each(combinations(['full', 4]))('OpenFlights, %s join, %i reducers', async (type, reducers) => {
    const job = ['join', 'routes.dat', 'airports.dat', '-d', ',', '--left-on', '4', '--type', type];
    const hadoop = await site.onHadoop(...job, ...shuffled(reducers));
    expectSame(hadoop, await site.locally(...job));
    if (type === 'full') expect(hadoop.stderr).toContain('output: 72,150 rows');
  });

  test.each(combinations(['full', 5], ['anti', 1]))('royal92, %s join, %i reducers', async (type, reducers) => {
    const tables = ['child-parent.tsv', 'people.tsv'];
    const options = ['--header', '--left-on', '2', '--type', type];
    const hadoop = await site.onHadoop('join', ...tables, ...options, ...shuffled(reducers));
    expectSame(hadoop, await site.locally('join', ...tables, ...options));
    if (type === 'full') expect(hadoop.stderr).toContain('output: 5,139 rows');
  });

  test.each(EVERY ? REDUCERS : [4])("royal92's grandparents, %i reducers", async (reducers) => {
    const hadoop = await site.onHadoop('self-join', 'child-parent.tsv', '--header', ...shuffled(reducers));
    expectSame(hadoop, await site.locally('self-join', 'child-parent.tsv', '--header'));
    expect(hadoop.stderr).toContain('output: 4,777 rows');
  });

  test('OpenFlights as CSV in HDFS, joined in the mappers', async () => {
    const tables = ['routes.dat', 'airports.dat'];
    const options = ['-d', ',', '--left-on', '4', '--type', 'full'];
    expectSame(
      await site.onHadoop('join', ...tables.map(site.hdfs), ...options, ...SPLITS),
      await site.locally('join', ...tables, ...options),
    );
  });

  test.runIf(EVERY)("royal92's closure takes at most 8 rounds, and leaves only its result", async () => {
    const own = await place({ 'edges.tsv': readFileSync(join(DATA, 'royal92/child-parent.tsv')) });
    const job = await own.onHadoop(
      'self-join',
      own.hdfs('edges.tsv'),
      '--closure',
      '-o',
      own.hdfs('out'),
      '--report',
      'report.json',
    );
    expectSame(
      { ...job, bytes: Buffer.from(await own.cat('out')) },
      await own.locally('self-join', 'edges.tsv', '--closure'),
    );
    const report = JSON.parse((await own.sh('cat report.json')).stdout);
    expect(report.output.rows).toBe(346_429);
    expect(report.rounds).toBeLessThanOrEqual(8);
    expect(await own.list()).toEqual(['edges.tsv', 'out']);
  });
});
