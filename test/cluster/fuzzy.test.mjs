import { describe, test } from 'vitest';
import { lines } from '../support/library.mjs';
import { expectSame, place } from './cluster.mjs';

const WORDS = ['North', 'Südwind', 'Globex', '北京', 'Traders', 'Trading', 'Farms', 'Software', 'Ltd', 'GmbH', 'Inc'];
const nameOf = (n) => `${WORDS[n % 11]} ${WORDS[n % 7]} ${n % 500}`;

/** Names repeat, so many ties go by the order of the right rows, and the left rows lie in several splits. */
const FILES = {
  'bills.csv': `bill,payee,land\n${lines(5000, (n) => `b${n},${n % 97 ? nameOf(n * 3).slice(n % 2) : ''},${n % 4}`)}`,
  'firms.csv': `firm,name,land\n${lines(3000, (n) => `f${n},${nameOf(n % 2500)},${n % 3}`)}`,
};

const SPREAD = ['-D', 'mapreduce.input.fileinputformat.split.maxsize=70000'];

describe.concurrent('--fuzzy on YARN gives the rows and the report of the local runner', () => {
  test.each([
    ['in map-only tasks', '--on land --top 2'],
    ['under --one-to-one', '--one-to-one'],
  ])('%s', async (_, options) => {
    const site = await place(FILES);
    const words = `join bills.csv firms.csv --fuzzy payee=name --min-score 0.6 --type full ${options}`.split(' ');
    const inHdfs = words.map((word) => (word in FILES ? site.hdfs(word) : word));
    expectSame(await site.onHadoop(...inHdfs, ...SPREAD), await site.locally(...words));
  });
});
