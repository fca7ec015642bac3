import fc from 'fast-check';
import { split } from 'shlex';
import { expect, test } from 'vitest';
import { flagsOf } from '../../oracle/flags.mjs';
import { fuzzyCases } from '../../oracle/fuzzy-cases.mjs';
import { forAll } from '../../oracle/property.mjs';
import { lines } from '../../support/library.mjs';
import { hdfs, linesOf, site } from './site.mjs';

const splitsOf = (bytes) => ['-D', `mapreduce.input.fileinputformat.split.maxsize=${bytes}`];

const bodyOf = (text) => text.split('\n').slice(1, -1);

test('--fuzzy in map-only tasks gives the rows and the report of a loop over all pairs', () =>
  forAll(
    fc.tuple(
      fuzzyCases.filter(({ options, expected }) => expected.pairs > 5 && !options.oneToOne),
      fc.boolean(),
    ),
    3,
    async ([{ files, options, expected }, isUploaded]) => {
      const own = site(files);
      const given = Object.fromEntries(Object.entries(options).filter(([, value]) => (value ?? false) !== false));
      const tables = [isUploaded ? 'l.csv' : hdfs('l.csv'), hdfs('r.csv')];
      const saved = ['--unmatched-left', '0.csv', '--unmatched-right', '1.csv', '--report', 'report.json'];
      const words = ['join', ...tables, ...split(flagsOf(given)), ...saved, ...splitsOf(500)];
      const { status, stdout, stderr } = await own.onHadoop(...words);
      expect(status, stderr).toBe(0);
      const inOrder = (rows) => (options.sorted ? rows : rows.toSorted());
      expect(inOrder(bodyOf(stdout))).toEqual(inOrder(expected.lines));
      for (const table of [0, 1])
        expect(bodyOf(Buffer.from(own.read(`${table}.csv`), 'latin1').toString()).sort()).toEqual(
          expected.unmatched[table].toSorted(),
        );
      expect(JSON.parse(own.read('report.json'))).toMatchObject(expected.report);
      expect(own.leftovers()).toEqual([]);
    },
  ));

test.each([
  ['in tasks', []],
  ['under --one-to-one', ['--one-to-one']],
])('a fuzzy step %s between two lookups gives what it gives on one machine', async (_, more) => {
  const own = site({
    'bills.csv': `bill,payee,code\n${lines(60, (n) => `b${n},Firm ${(n * 7) % 45} Traders,${n % 3}`)}`,
    'lands.csv': `code,land\n${lines(3, (n) => `${n},land ${n % 2}`)}`,
    'firms.csv': `name,seat,owner\n${lines(50, (n) => `Firm ${n} Trading,land ${n % 2},${n % 4}`)}`,
    'owners.csv': `id,person\n${lines(3, (n) => `${n},person ${n}`)}`,
  });
  const chainIn = (place) => [
    ...['join', `${place}bills.csv`, '--type', 'full', '--with', `${place}lands.csv`, '--on', 'code'],
    ...['--with', `${place}firms.csv`, '--fuzzy', 'payee=name', '--on', 'land=seat', '--min-score', '0.3', ...more],
    ...['--with', `${place}owners.csv`, '--on', 'owner=id'],
  ];
  const [hadoop, local] = await Promise.all([
    own.onHadoop(...chainIn('hdfs:///'), ...splitsOf(2000)),
    own.mrjoin(...chainIn('')),
  ]);
  expect(hadoop.status, hadoop.stderr).toBe(0);
  expect(linesOf(hadoop.stdout)).toEqual(linesOf(local.stdout));
  expect(hadoop.stderr.replaceAll('hdfs:///', '')).toBe(local.stderr);
  expect(own.leftovers()).toEqual([]);
});

test('a right table that does not fit in a task is refused with the container that it needs', async () => {
  const own = site({ 'l.csv': 'name\nfirm\n', 'r.csv': `name\n${lines(20_000, (n) => `firm ${n * 7919}`)}` });
  const tiny = ['-D', 'mapreduce.map.memory.mb=6'];
  const { status, stderr } = await own.onHadoop('join', hdfs('l.csv'), hdfs('r.csv'), '--fuzzy', 'name', ...tiny);
  expect(status).toBe(1);
  expect(stderr).toMatch(/room for only 2 MB in a task\n.*-D mapreduce\.map\.memory\.mb=\d+/);
});
