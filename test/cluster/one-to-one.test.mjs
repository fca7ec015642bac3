import { describe, test } from 'vitest';
import { lines } from '../support/library.mjs';
import { expectSame, place } from './cluster.mjs';

const dayOf = (number) => new Date(Date.UTC(2024, 0, 1 + (number % 90))).toISOString().slice(0, 10);

/** Keys and days repeat, so many ties go by the order of rows that lie in different splits. */
const FILES = {
  'payments.csv': `payment,account,paid\n${lines(6000, (n) => `p${n},${n % 97 ? n % 41 : ''},${dayOf(n * 7)}`)}`,
  'invoices.csv': `invoice,payer,due\n${lines(4000, (n) => `i${n},${n % 43},${dayOf(n * 11)}`)}`,
  'accounts.csv': `number,customer\n${lines(50, (n) => `${n % 45},${n % 9}`)}`,
};

const SPREAD = ['-D', 'mapreduce.input.fileinputformat.split.maxsize=70000', '--reducers', '2'];

describe.concurrent('--one-to-one on YARN gives the rows and the report of the local runner', () => {
  test.each([
    ['as of a date', 'payments.csv invoices.csv --on account=payer --as-of paid=due --direction nearest --within 2d'],
    [
      'on equal keys, in a later step of a chain',
      'payments.csv --with accounts.csv --on account=number --with invoices.csv --on customer=payer',
    ],
  ])('%s', async (_, line) => {
    const site = await place(FILES);
    const words = ['join', ...line.split(' '), '--one-to-one', '--type', 'full'];
    const inHdfs = words.map((word) => (word in FILES ? site.hdfs(word) : word));
    expectSame(await site.onHadoop(...inHdfs, ...SPREAD), await site.locally(...words));
  });
});
