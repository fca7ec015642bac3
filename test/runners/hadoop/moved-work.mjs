// Joins that reach each piece of work that tasks take over from the driver when a table is large. The fake `hadoop` and
// the real cluster both run them.
import { gzipSync } from 'node:zlib';
import { written } from '../../formats/parquet/support.mjs';
import { lines } from '../../support/library.mjs';

/** These make a few small files count as a large table. */
export const AS_IF_LARGE = ['-D', 'mrjoin.driver.files=2', '-D', 'mrjoin.driver.bytes=100'];
export const TUNING = JSON.stringify({ spillBytes: 100, inlineBytes: 0, blockBytes: 1000 });

export const splitsOf = (bytes) => ['-D', `mapreduce.input.fileinputformat.split.maxsize=${bytes}`];

const groups = (first, v) => written({ id: [0, 1, 2, 3].map((n) => first + n), v }, { rowGroupSize: 2 });

export const FILES = {
  'typed/day=1/a.parquet': groups(1, { data: [1, 2, 3, 4], type: 'INT32' }),
  'typed/day=1/b.parquet': groups(5, { data: [5, 6, 7, 8], type: 'INT32' }),
  'typed/day=2/c.parquet': groups(9, { data: ['x', 'y', 'z', 'w'], type: 'STRING' }),
  'mixed/1.csv': 'id,a\n1,x\n',
  // This file is long enough for its decompressor to be reading ahead when its header has been found.
  'mixed/1b.csv.gz': gzipSync(`id,a\n${lines(40_000, (n) => `99,${n}`)}`, { level: 0 }),
  'mixed/2.csv': 'id,a\n2,y\n',
  'mixed/3.csv.gz': gzipSync('b,id\nz,3\n'),
  'ragged.tsv': `${lines(400, (n) => `${n % 9}\ta`)}1\ta\tb\tc\n`,
  'keys.tsv': '1\tx\n20\ty\n',
  'names.csv': `id,name\n${lines(12, (n) => `${n + 1},n${n % 3}`)}`,
  'payments.csv': `payment,id\n${lines(300, (n) => `p${n},${(n * 7) % 40}`)}`,
  'invoices.csv': `invoice,payer\n${lines(50, (n) => `i${n},n${n % 3}`)}`,
  'trades.csv': `id,t,end\n${lines(200, (n) => `${n},${(n * 7) % 1000},${((n * 7) % 1000) + (n % 19 ? 2 : 600)}`)}`,
  'quotes.csv': `name,t,end\n${lines(100, (n) => `q${n},${n * 9},${n * 9 + (n % 7 ? 3 : 300)}`)}`,
  'quoted.csv': `id,v\n1,"${lines(200_000, () => '2,not a row')}"\n2,b\n${lines(5000, (n) => `3,${n}`)}`,
};

const CHAIN = 'payments.csv --type full --with names.csv --on id --with invoices.csv --on name=payer --one-to-one';
const SHUFFLED = ['--strategy', 'repartition', '--reducers', '2'];

/** Each has the words of the join, those that only Hadoop gets, and the number of jobs that it takes there. */
export const MOVED_WORK = [
  ['a later file widens a type, and row groups are skipped', 'typed names.csv --on id --left-where id>6', [], 3],
  ['a later file adds a column', 'mixed names.csv --on id --union-by-name', [], 2],
  ['the last row is the widest', 'ragged.tsv keys.tsv --type full --pad', splitsOf(1000), 2],
  ['map-only tasks keep the order for a later --one-to-one', CHAIN, splitsOf(900), 2],
  ['reducers sort the rows for a later --one-to-one', CHAIN, [...splitsOf(6000), ...SHUFFLED], 4],
  ['a task settles loose ends', 'trades.csv quotes.csv --overlaps t,end --type full', SHUFFLED, 3],
  ['a task finds the true cuts of CSV', 'quoted.csv names.csv --on id --select name', splitsOf(1_300_000), 4],
];

/** Returns the words of a join, with each table's name passed through `place`. */
export const wordsOf = (line, place) => [
  'join',
  ...line
    .split(' ')
    .map((word) => (Object.keys(FILES).some((path) => path.split('/')[0] === word) ? place(word) : word)),
];
