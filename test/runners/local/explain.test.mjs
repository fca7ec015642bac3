import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { filesAt, join, lines, selfJoin } from '../../support/library.mjs';
import { bash, folderWith, ROOT } from '../../support/shell.mjs';

const FILES = {
  "it's left": '3\tc\n1\ta\n2\tb\n',
  right: '4\tz\n1\tx\n3\ty\n',
  'l.csv': 'id,note\n2,"two\nlines"\n1,"a,b"\n',
  'r.csv': 'id,n\n1,x\n2,y\n',
  edges: 'a b\nb c\n',
  latin: Buffer.from('caf\xe9\t1\n', 'latin1'),
  unicode: 'café\t2\n',
  ragged: '1\ta\n2\n',
};

test.each([
  [`join "it's left" right --type full`, '3\tc\t3\ty\n1\ta\t1\tx\n2\tb\tNULL\nNULL\t4\tz\n'],
  [`join "it's left" right --type semi`, '3\tc\n1\ta\n'],
  ['join l.csv r.csv --on id --sorted', '1,"a,b",1,x\n2,"two\nlines",2,y\n'],
  ['join l.csv r.csv --on id', '2,"two\nlines",2,y\n1,"a,b",1,x\n'],
  ['self-join edges --via', 'a\tc\tb\n'],
])('the pipeline that --explain shows for %s gives its rows', async (job, rows) => {
  const line = `mrjoin ${job} --strategy repartition --explain | bash`;
  expect(await bash(line, { cwd: folderWith(FILES) })).toMatchObject({ status: 0, stderr: '', stdout: rows });
});

test.each([
  ['mrjoin join latin unicode --left-encoding latin1 --strategy repartition', 'mrjoin-XXXXXX/table-1-1'],
  ['cat right | mrjoin join right - --strategy repartition', 'mrjoin-XXXXXX/table-2-1'],
  ['mrjoin join /dev/stdin right --strategy repartition < right', 'mrjoin-XXXXXX/table-1-1'],
  ['mrjoin join right right --strategy repartition --unmatched-left rest', 'mrjoin-XXXXXX'],
  ['mrjoin join ragged right --on 2 --no-header --strategy repartition', 'ragged:2: the row has 1 cell'],
  ['mrjoin self-join edges --sorted', 'mrjoin-XXXXXX/rows'],
  ['mrjoin self-join edges --closure --strategy repartition', 'mrjoin-XXXXXX/routes'],
])('where the commands for %s cannot give its rows, they fail and give none', async (job, cause) => {
  const cwd = folderWith(FILES);
  const result = await bash(`${job} --explain | bash`, { cwd });
  expect(result).toMatchObject({ stdout: '', stderr: expect.stringContaining(cause) });
  expect(result.status).toBeGreaterThan(0);
  expect(readdirSync(cwd).sort()).toEqual(Object.keys(FILES).sort());
});

const stagesIn = (text) => text.match(/^# (stage|kernel|commands:).*/gm).map((line) => line.replace(/\/\S*\//g, ''));
const NO_COMMANDS = '# commands: none, as it all runs inside mrjoin';

test.each([
  [
    'a small join',
    (at) => join(at('small'), at('small')),
    [
      '# stage 1: build a hash table of small, on 1 thread',
      '# stage 2: probe it with the rows of small',
      '# kernel: not used, as the input is small',
      NO_COMMANDS,
    ],
  ],
  [
    'a larger one that is validated',
    (at) => join(at('large'), at('small'), { validate: '1:m' }),
    [
      '# stage 1: look for a repeated key in large',
      '# stage 2: build a hash table of small, on 1 thread',
      '# stage 3: probe it with the rows of large',
      '# kernel: used (WebAssembly)',
      NO_COMMANDS,
    ],
  ],
  [
    'a self-join in rounds',
    (at) => selfJoin(at('small'), { depth: 2, strategy: 'repartition', sorted: true }),
    [
      '# stage 1: map, sort and reduce, as round 1',
      '# stage 2: map, sort and reduce, as round 2',
      "# stage 3: sort the rows, and write them in the result's format",
      '# kernel: used (WebAssembly)',
    ],
  ],
])("the library's explain() lists the stages of %s", async (_, jobAt, stages) => {
  const at = filesAt({ small: '1\t2\n', large: lines(20_000, (n) => `${n}\ta`) });
  expect(stagesIn(await jobAt(at).explain())).toEqual(stages);
});

test("--explain prints the library's text, and writes nothing", async () => {
  const at = filesAt(FILES);
  const { stdout } = await bash(`mrjoin join ${at('right')} ${at('right')} --sorted -o ${at('out')} --explain`);
  expect(stdout).toBe(await join(at('right'), at('right'), { sorted: true, output: at('out') }).explain());
  expect(readdirSync(at())).not.toContain('out');
});

test('the report says when --strategy is overruled', async () => {
  const { stderr } = await bash('mrjoin join right right --strategy partition', { cwd: folderWith(FILES) });
  expect(stderr).toContain("ran in place of partition, because partitions would not keep the left table's order.");
});

test('one partition is not "up to" one', async () => {
  const line = 'mrjoin join l.csv r.csv --as-of id --strategy partition --explain';
  expect((await bash(line, { cwd: folderWith(FILES) })).stdout).toContain('put the rows into 1 partition on disk');
});

test('an estimate is in whole bytes', async () => {
  const { stdout } = await bash('mrjoin self-join docs/examples/family.txt --explain', { cwd: ROOT });
  expect(stdout).toMatch(/takes about \d+ B,/);
});
