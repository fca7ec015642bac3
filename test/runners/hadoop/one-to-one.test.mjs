import fc from 'fast-check';
import { split } from 'shlex';
import { expect, test } from 'vitest';
import { flagsOf } from '../../oracle/flags.mjs';
import { oneToOneCases } from '../../oracle/one-to-one-cases.mjs';
import { forAll } from '../../oracle/property.mjs';
import { lines } from '../../support/library.mjs';
import { hdfs, linesOf, site } from './site.mjs';

/** Hadoop runs the largest split first, so the mappers do not run in the files' order. */
const splitsOf = (bytes) => ['-D', `mapreduce.input.fileinputformat.split.maxsize=${bytes}`, '--reducers', '2'];

test('--one-to-one in reducers gives the pairs of a greedy loop', () =>
  forAll(
    fc.tuple(
      oneToOneCases.filter(({ expected }) => expected.report.oneToOne.partnersTaken > 2),
      fc.boolean(),
    ),
    3,
    async ([{ files, options, expected }, isUploaded]) => {
      const own = site(files);
      const given = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== false));
      const tables = [isUploaded ? 'l.csv' : hdfs('l.csv'), hdfs('r.csv')];
      const saved = ['--unmatched-right', 'free.csv', '--report', 'report.json'];
      const spread = options.sorted ? [] : splitsOf(500);
      const { status, stdout, stderr } = await own.onHadoop(
        'join',
        ...tables,
        ...split(flagsOf(given)),
        ...saved,
        ...spread,
      );
      expect(status, stderr).toBe(0);
      expect(stdout.split('\n').slice(1, -1).sort()).toEqual(expected.lines.toSorted());
      expect(own.read('free.csv').split('\n').slice(1, -1).sort()).toEqual(expected.unmatched[1].toSorted());
      expect(JSON.parse(own.read('report.json'))).toMatchObject(expected.report);
      expect(own.leftovers()).toEqual([]);
    },
  ));

test('a later step of a chain pairs the same rows as on one machine', async () => {
  const own = site({
    'payments.csv': `payment,account\n${lines(300, (n) => `p${n},${(n * 7) % 40}`)}`,
    'accounts.csv': `number,customer\n${lines(50, (n) => `${(n % 45) + 3},c${n % 4}`)}`,
    'names.csv': `id,name\n${lines(4, (n) => `c${n},n${n % 3}`)}`,
    'invoices.csv': `invoice,payer\n${lines(200, (n) => `i${n},n${n % 3}`)}`,
  });
  const chainIn = (place) => [
    ...['join', `${place}payments.csv`, '--type', 'full'],
    ...['--with', `${place}accounts.csv`, '--on', 'account=number'],
    ...['--with', `${place}names.csv`, '--on', 'customer=id'],
    ...['--with', `${place}invoices.csv`, '--on', 'name=payer', '--one-to-one'],
  ];
  const [hadoop, local] = await Promise.all([
    own.onHadoop(...chainIn('hdfs:///'), ...splitsOf(1200)),
    own.mrjoin(...chainIn('')),
  ]);
  expect(hadoop.status, hadoop.stderr).toBe(0);
  expect(linesOf(hadoop.stdout)).toEqual(linesOf(local.stdout));
  expect(hadoop.stderr.replaceAll('hdfs:///', '')).toBe(local.stderr);
  expect(own.leftovers()).toEqual([]);
});
