// Hundreds of tables on one key, and the names that --prefix-tables gives their columns.
import { describe, expect, test } from 'vitest';
import { distinctTableNames } from '../../src/rules/table-prefixes.ts';
import { expectSameJob, site } from '../runners/hadoop/site.mjs';
import { lines } from '../support/library.mjs';
import { bash, folderWith, sortedLines } from '../support/shell.mjs';

const MATRIX = '--type full --coalesce --prefix-tables --fill 0';
const GENES = 90;

const nameOf = (sample) => `s${String(sample).padStart(3, '0')}`;
/** A gene that a sample lacks has the count 0. */
const countOf = (sample, gene) => ((sample + gene) % 5 === 0 ? 0 : 1 + ((sample * gene) % 97));

function samples(count, pathOf, header = '') {
  const rowsOf = (sample) => lines(GENES, (gene) => `g${gene}\t${countOf(sample, gene)}`).replace(/^.*\t0\n/gm, '');
  return Object.fromEntries(
    Array.from({ length: count }, (_, sample) => [pathOf(nameOf(sample)), header + rowsOf(sample)]),
  );
}

function matrixOf(count, key, column) {
  const across = (cell) => Array.from({ length: count }, (_, sample) => cell(sample)).join('\t');
  const header = `${key}\t${across((sample) => `${nameOf(sample)}_${column}`)}\n`;
  return sortedLines(header + lines(GENES, (gene) => `g${gene}\t${across((sample) => countOf(sample, gene))}`));
}

describe('files of counts become one matrix', () => {
  test.each([
    ['500 with headers', 500, (name) => `${name}.counts.tsv`, 'gene\tcount\n', '', ['gene', 'count']],
    ['100 without', 100, (name) => `${name}.tsv`, '', '', ['left_1', '2']],
    [
      '100 of one name, in partitions',
      100,
      (name) => `${name}/quant.tsv`,
      'gene\tn\n',
      '--strategy partition',
      ['gene', 'n'],
    ],
  ])('%s, with few open files and a short report', async (_, count, pathOf, header, options, names) => {
    const cwd = folderWith(samples(count, pathOf, header));
    const { stdout, stderr } = await bash(`ulimit -n 64; mrjoin join ${pathOf('s*')} ${MATRIX} ${options}`, { cwd });
    expect(sortedLines(stdout), stderr).toEqual(matrixOf(count, ...names));
    expect(stderr.length).toBeLessThan(3000);
  });

  test.each([[[]], [['--strategy', 'repartition', '--reducers', '2']]])('on Hadoop, with %j', async (options) => {
    const files = samples(30, (name) => `${name}.tsv`, 'gene\tcount\n');
    const { stdout } = await expectSameJob(site(files), ['join', ...Object.keys(files)], MATRIX.split(' '), options);
    expect(sortedLines(stdout)).toEqual(matrixOf(30, 'gene', 'count'));
  });
});

test('a later table may have a long preamble', async () => {
  const files = samples(25, (name) => `${name}.tsv`, 'gene\tcount\n');
  files['s024.tsv'] = lines(100, (line) => `note ${line}`) + files['s024.tsv'];
  const { stdout, stderr } = await bash(`mrjoin join s* --on gene ${MATRIX}`, { cwd: folderWith(files) });
  expect(sortedLines(stdout), stderr).toEqual(matrixOf(25, 'gene', 'count'));
});

test('the plan and the errors of many tables are short, and name the odd table', async () => {
  const cwd = folderWith({ ...samples(60, (name) => `${name}.tsv`, 'gene\tcount\n'), 's041.tsv': 'id\tn\ng1\t5\n' });
  const [explained, refused] = await Promise.all(
    ['--on 1 --header --explain', ''].map((options) => bash(`mrjoin join s* ${options}`, { cwd })),
  );
  expect(explained.stdout).toMatch(/and 55 more tables/);
  expect(refused.stderr).toMatch(/"id" in s041\.tsv/);
  for (const line of (explained.stdout + refused.stderr).split('\n')) expect(line.length).toBeLessThan(250);
});

test('more than 500 tables are refused before any is read, with a way to join them', async () => {
  const { status, stderr } = await bash('mrjoin join t{1..501}.csv', { cwd: folderWith() });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/2 to 500 tables, and got 501\n.*in groups/)]);
});

describe('--prefix-tables', () => {
  const FILES = {
    'orders.csv': 'id,customer,total\n1,c1,5\n',
    'customers.csv': 'customer,name,city\nc1,Ada,Oslo\n',
    'cities.csv': 'name,country\nOslo,NO\n',
  };
  const headerOf = async (options) => {
    const { stdout, stderr } = await bash(`mrjoin join orders.csv ${options} --prefix-tables -q`, {
      cwd: folderWith(FILES),
    });
    return stdout.split('\n')[0] || stderr;
  };

  test.each([
    ['customers.csv --on customer', 'orders_id,customer,orders_total,customer_right,customers_name,customers_city'],
    ['customers.csv --on customer --coalesce --as c', 'orders_id,customer,orders_total,c_name,c_city'],
    ['customers.csv --on customer --select orders_id,right.name,total', 'orders_id,customers_name,orders_total'],
    [
      '--with customers.csv --on customer --with cities.csv --on city=name --select customers_city,cities.*',
      'customers_city,name,cities_country',
    ],
  ])('names the columns of %s', async (options, header) => {
    expect(await headerOf(options)).toBe(header);
  });

  test('is refused beside --right-prefix', async () => {
    expect(await headerOf('customers.csv --on customer --right-prefix r_')).toMatch(/--right-prefix/);
  });

  test.each([
    ['a.counts.tsv b.counts.tsv', 'a b'],
    ['out/s1/star/counts.tsv out/s2/star/counts.tsv genes.tsv', 's1 s2 genes'],
    ['run.1.tsv run.2.tsv', 'run_1 run_2'],
    ['a/x.tsv b/x.tsv a/y.tsv ./b/y.tsv', 'a_x b_x a_y b_y'],
    ['x.tsv old/x.tsv', 'x old'],
    ['x.tsv x.tsv', 'x_1 x_2'],
  ])('tells %s apart', (list, expected) => {
    const paths = list.split(' ');
    const names = paths.map((path) => path.split('/').at(-1).split('.')[0]);
    expect(distinctTableNames(names, paths).join(' ')).toBe(expected);
  });
});
