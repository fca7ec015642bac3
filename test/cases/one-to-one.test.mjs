import { Readable } from 'node:stream';
import { describe, expect, test } from 'vitest';
import { filesAt, join, lines, rowsOf, tune } from '../support/library.mjs';
import { check } from './check.mjs';

const LEDGERS = {
  'l.csv': 'tx,amount,day\nT1,50,2024-03-03\nT2,50,2024-03-04\nT3,50,2024-03-20\n',
  'r.csv': 'invoice,amount,day\nI1,50,2024-03-01\nI2,50,2024-03-04\n',
};
const JOIN = 'mrjoin join l.csv r.csv --on amount';

describe('rows', () => {
  check('each invoice is paid once, the closest pair first', {
    files: LEDGERS,
    run: `${JOIN} --as-of day --direction nearest --within 3d --one-to-one --type left --select tx,invoice`,
    rows: 'tx,invoice\nT1,I1\nT2,I2\nT3,\n',
    says: ['1 had nothing within 3d', 'the median match is 1d away, and the furthest 2d'],
  });

  check('a left table from a pipe is paired like a file', {
    files: LEDGERS,
    run: 'cat l.csv | mrjoin join - r.csv --on amount --as-of day --one-to-one --select tx,invoice',
    rows: 'tx,invoice\nT1,I1\nT2,I2\n',
    says: ['one to one: 1 left row found all its partners taken'],
  });

  check('loosened keys and null keys take turns too', {
    files: { 'l.csv': 'k,l\na,1\nA,2\n,3\n,4\n', 'r.csv': 'k,r\n,5\nA,6\na,7\na,8\n' },
    run: 'mrjoin join l.csv r.csv --on k --ignore-case --match-nulls --one-to-one --type full --indicator in --select l,r,in',
    rows: 'l,r,in\n1,6,both\n2,7,both\n3,5,both\n4,,left\n,8,right\n',
  });

  check('a lookup after the pairing does not inherit it', {
    files: { ...LEDGERS, 'bands.csv': 'amount,band\n50,small\n' },
    run: `${JOIN} --one-to-one --with bands.csv --on l.amount=amount --select tx,invoice,band`,
    rows: 'tx,invoice,band\nT1,I1,small\nT2,I2,small\n',
  });

  check('--where drops pairs after they are made, and --left-where drops rows before', {
    files: LEDGERS,
    run: `${JOIN} --one-to-one --left-where "tx != 'T1'" --where "invoice != 'I1'" --select tx,invoice`,
    rows: 'tx,invoice\nT3,I2\n',
  });

  check('pairs can follow aggregates, and be grouped', {
    files: { ...LEDGERS, 'fees.csv': 'tx,fee\nT3,4\nT2,2\nT1,1\nT2,2\n' },
    run: `mrjoin join l.csv --with fees.csv --on tx --agg 'sum(fee) as fees' --with r.csv --on amount --one-to-one --group-by invoice --select 'invoice, sum(fees) as fees'`,
    rows: 'invoice,fees\nI1,1\nI2,4\n',
  });

  test('the library pairs objects, and reports the rows that came too late', async () => {
    const payments = Readable.from([3, 1, 2].map((at) => ({ payment: `p${at}`, at })));
    const job = join([payments, [{ invoice: 'i', due: 0 }]], { asOf: 'at=due', oneToOne: true, select: 'payment' });
    expect(await rowsOf(job)).toEqual([['p1']]);
    expect((await job.report).oneToOne).toEqual({ partnersTaken: 2 });
  });
});

describe('the way to --one-to-one', () => {
  check('is named where an as-of join uses a right row twice', {
    files: LEDGERS,
    run: `${JOIN} --as-of day --select invoice`,
    rows: 'invoice\nI1\nI2\nI2\n',
    says: ['1 right row was used more than once; --one-to-one'],
  });

  check('is named where --validate fails in an as-of join, which then passes', {
    files: LEDGERS,
    run: `${JOIN} --as-of day --validate 1:1 --select invoice`,
    mended: { add: '--one-to-one', rows: 'invoice\nI1\nI2\n' },
  });

  check('is named where --validate finds a repeated key', {
    files: LEDGERS,
    run: `${JOIN} --validate 1:1`,
    error: ['give --one-to-one in place of --validate'],
  });
});

describe('refusals', () => {
  for (const [options, reason] of [
    ['--between day=day,day', 'under --between no pair is closer than another'],
    ['--right-keep first', '--right-keep drops the repeats'],
    ["--agg 'count(*)'", '--agg sums up all partners'],
    ['r.csv', '--one-to-one needs exactly two tables'],
  ]) {
    check(options, { files: LEDGERS, run: `${JOIN} --one-to-one ${options}`, error: [reason] });
  }

  check('a cross join', {
    files: LEDGERS,
    run: 'mrjoin join l.csv r.csv --type cross --one-to-one',
    error: ['a cross join uses every row with every other'],
  });

  check('the bare reducer', {
    run: 'mrjoin-reduce --one-to-one </dev/null',
    error: ['--one-to-one', 'Use the mrjoin command'],
  });

  for (const [validate, side, lines] of [
    ['1:m', 'left', '2, 3, 4'],
    ['m:1', 'right', '2, 3'],
  ]) {
    check(`--validate ${validate} still checks the keys`, {
      files: LEDGERS,
      run: `${JOIN} --one-to-one --validate ${validate}`,
      error: [`the ${side} table repeats the key "50"`, `on lines ${lines}.`],
    });
  }
});

describe('one large key', () => {
  // With so many rows, a quadratic search would outlast the test's time limit many times over.
  const ROWS = 150_000;

  function joinOf(left, right, options) {
    const table = (name, valueAt) => `${name},key,at\n${lines(ROWS, (n) => `${n},k,${valueAt(n)}`)}`;
    const at = filesAt({ 'l.csv': table('l', left), 'r.csv': table('r', right) });
    return join([at('l.csv'), at('r.csv')], { on: 'key', oneToOne: true, select: 'l,r', ...options });
  }

  const wrongPair = (rows, partnerOf) => rows.find(([l, r]) => Number(r) !== partnerOf(Number(l)));

  test.each([
    ['all values are equal', () => 7, () => 7, (n) => n],
    ['all left values lie above all right ones', (n) => ROWS + n, (n) => n, (n) => ROWS - 1 - n],
    ['each gap is smaller than the one before', (n) => -((2 * n + 1) ** 2), (n) => -((2 * n) ** 2), (n) => n],
  ])('is paired when %s', async (_, left, right, partnerOf) => {
    const rows = await rowsOf(joinOf(left, right, { asOf: 'at', direction: 'nearest', compare: 'number' }));
    expect([rows.length, wrongPair(rows, partnerOf)]).toEqual([ROWS, undefined]);
  });

  test('is streamed beyond memory if there are no values to compare', async () => {
    tune('{"spillBytes":100000,"orderedBytes":0}');
    const rows = await rowsOf(joinOf(String, String, { memory: '1m' }));
    expect([rows.length, wrongPair(rows, (n) => n)]).toEqual([ROWS, undefined]);
  });

  test('is refused beyond memory in an as-of join, with a size that is enough', async () => {
    const { message } = await joinOf(String, String, { asOf: 'at', memory: '16m' })
      .run()
      .catch((error) => error);
    const [, size] = /150,000 left rows and 150,000 right rows of the key "k" together, which takes (\d+) MB/.exec(
      message,
    );
    const report = await joinOf(String, String, {
      asOf: 'at',
      memory: `${size}m`,
      strategy: 'partition',
      type: 'anti',
      select: 'l',
    }).run();
    expect(report.left.matched).toBe(ROWS);
  });
});
