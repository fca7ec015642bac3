// Small cases of --tree, and of --where and --select over every self-join.
import { describe, expect, test } from 'vitest';
import { filesAt, join, lines, rowsOf, selfJoin } from '../support/library.mjs';
import { check } from './check.mjs';

const STAFF = { 's.csv': 'id,name,boss,pay\n1,Ann,,9\n2,Bo,1,5\n3,Cy,2,2\n4,Di,1,4\n' };
const TREE = 'mrjoin self-join s.csv --child id --parent boss --tree';
const FAMILY = { 'f.tsv': 'fay\teve\nhal\tfay\nhal\tgus\nivy\thal\n' };

/** Runs a case under one strategy, where no other could differ. */
const once = (why, { run, ...rest }) => check(why, { run: `${run} --strategy auto`, ...rest });

describe('--tree', () => {
  check('An org chart keeps its head, and sums what is below each row', {
    files: STAFF,
    run: `${TREE} --label name --agg 'sum(pay) as payroll'`,
    rows:
      'id,name,boss,pay,root,depth,path,descendants,payroll\n1,Ann,,9,1,0,Ann,3,20\n2,Bo,1,5,1,1,Ann/Bo,1,7\n' +
      '3,Cy,2,2,1,2,Ann/Bo/Cy,0,2\n4,Di,1,4,1,1,Ann/Di,0,4\n',
  });

  once('A table with no header keeps its rows whole, and a parent with no row is a root', {
    files: { 'e.tsv': 'b\ta\textra\nc\tb\n' },
    run: 'mrjoin self-join e.tsv --tree',
    rows: 'b\ta\textra\ta\t1\ta/b\t1\nc\tb\ta\t2\ta/b/c\t0\n',
    says: ['1 parent with no row, such as "a"'],
  });

  once("A name in an option shows that the table has a header, unless it is one of the tree's", {
    files: { 'e.csv': 'k,up,title\n1,,A\n2,1,B\n', 'n.csv': '1,\n2,1\n' },
    run: "mrjoin self-join n.csv --tree --where 'depth > 0' --drop root && mrjoin self-join e.csv --tree --label title --select path",
    rows: '2,1,1,1/2,0\npath\nA\nA/B\n',
  });

  once('A header that starts with child and parent keeps its names', {
    files: { 'e.csv': 'child,parent,pay\na,,1\nb,a,2\n' },
    run: 'mrjoin self-join - -d , --tree < e.csv',
    rows: 'child,parent,pay,root,depth,path,descendants\na,,1,a,0,a,1\nb,a,2,a,1,a/b,0\n',
  });

  once('Only some of the files of a tree may start with child and parent', {
    files: { 'e1.tsv': 'child\tparent\na\tb\n', 'e2.tsv': 'b\tc\n' },
    run: "mrjoin self-join 'e*.tsv' --tree",
    rows: 'a\tb\tc\t2\tc/b/a\t0\nb\tc\tc\t1\tc/b\t1\n',
  });

  once('A label is refused if its column is read as the parent', {
    files: { 's.csv': 'id,name\n1,Ann\n2,Bo\n' },
    run: 'mrjoin self-join s.csv --tree --child id --label name',
    error: ['--label picks the column that is read as the parent'],
  });

  once("The table's own column keeps its name, and the tree's gets another", {
    files: { 's.csv': 'id,boss,depth\n1,,deep\n2,1,shallow\n' },
    run: `${TREE} --where 'tree.depth = 1' --drop path`,
    rows: 'id,boss,depth,root,depth_tree,descendants\n2,1,shallow,1,1,0\n',
    says: [`has a column "depth" of its own, so the tree's column is named "depth_tree"`],
  });

  once('Repeated rows and rows with no name are kept, and noted', {
    files: { 's.csv': 'id,boss,pay\n1,,1\n2,1,2\n2,1,4\n,1,8\n' },
    run: `${TREE} --agg 'sum(pay) as paid' --select id,depth,descendants,paid`,
    rows: 'id,depth,descendants,paid\n1,0,1,7\n2,1,0,6\n2,1,0,6\n,,,\n',
    says: ['1 row with the name of an earlier row', '1 row with no name'],
  });

  check('A name with two parents is refused with both lines', {
    files: { 's.csv': 'id,boss\n1,\n2,1\n3,1\n2,1\n2,3\n' },
    run: TREE,
    error: ['s.csv:6: "2" has more than one parent', 'Its parents are "1" (line 3) and "3" (line 6).'],
  });

  once('A root that also has a parent is refused', {
    files: { 's.csv': 'id,boss\n1,\n1,7\n' },
    run: TREE,
    error: ['Its parents are none (line 2) and "7" (line 3).'],
  });

  check('A cycle is refused by its first name, and not by one that hangs from it', {
    run: "printf 'a\\tb\\nb\\tc\\nc\\td\\nd\\ty\\nx\\tz\\ny\\tx\\nz\\ty\\nr\\t\\n' | mrjoin self-join - --tree",
    error: ['standard input:5: "x" is its own ancestor', '"x" (line 5) → "z" (line 7) → "y" (line 6) → "x".'],
  });

  once('A root that is its own parent is refused, with the expression that mends it', {
    files: { 's.csv': 'id,manager\n1,1\n2,1\n' },
    run: "mrjoin self-join s.csv --tree --child id --parent manager || mrjoin self-join s.csv --tree --child id --parent 'nullif(manager, id)'",
    rows: 'id,manager,root,depth,path,descendants\n1,1,1,0,1,1\n2,1,1,1,1/2,0\n',
    says: ['s.csv:2: "1" is its own ancestor', "--parent 'nullif(manager, id)'"],
  });

  check('A cell that cannot be summed gets its line', {
    files: { 's.csv': `id,boss,pay\n${lines(3000, (n) => `${n},,${n === 2500 ? 'lots' : 1}`)}` },
    run: `${TREE} --agg 'sum(pay)'`,
    error: ['s.csv:2502', 'lots'],
  });

  for (const [options, error] of [
    ["--agg 'count(distinct name)'", 'cannot roll this up'],
    ["--agg 'string_agg(name)'", 'cannot roll this up'],
    ["--agg 'max(pay) as depth'", '--tree gives a column "depth" itself'],
    ['--label nmae', 'Did you mean'],
    ['--closure', '--tree and --closure ask for different results'],
  ])
    once(`${options} is refused`, { files: STAFF, run: `${TREE} ${options}`, error: [error] });

  test('Typed names are compared by value, and the result has types', async () => {
    const staff = [
      { id: 10, boss: 1, pay: 0.5, tags: ['x'] },
      { id: 1, boss: null, pay: 2, tags: [] },
      { id: 9, boss: 1, pay: null, tags: [] },
    ];
    const options = { tree: true, child: 'id', parent: 'boss', agg: 'avg(pay) as mean', sorted: true };
    for (const strategy of ['auto', 'partition']) {
      expect(await selfJoin(staff, { ...options, strategy }).toArray()).toEqual([
        { ...staff[1], root: 1, depth: 0, path: '1', descendants: 2, mean: 1.25 },
        { ...staff[2], root: 1, depth: 1, path: '1/9', descendants: 0, mean: null },
        { ...staff[0], root: 1, depth: 1, path: '1/10', descendants: 0, mean: 0.5 },
      ]);
    }
  });

  test('A table of objects may be empty, or be another job whose blank cells are nulls', async () => {
    const options = { tree: true, child: 'id', parent: 'boss', label: 'name', agg: 'sum(pay) as paid' };
    expect(await selfJoin([], options).toArray()).toEqual([]);
    const path = filesAt({ 's.csv': 'id,boss,name\n1,,Ann\n2,1,\n', 'p.csv': 'id,pay\n1,3\n2,\n' });
    const staff = join(path('s.csv'), path('p.csv'), { on: 'id', coalesce: true });
    expect(await selfJoin(staff, { ...options, select: 'path,paid' }).toArray()).toEqual([
      { path: 'Ann', paid: 3 },
      { path: 'Ann/2', paid: null },
    ]);
  });

  const chain = (length) => filesAt({ 'c.tsv': lines(length, (n) => `${n + 1}\t${n}`) })('c.tsv');

  test('A very deep chain needs no stack, and its paths are refused before one is written', async () => {
    const path = chain(300_000);
    const options = { tree: true, drop: 'path', where: 'depth % 299999 = 1', agg: 'count(*) as n', sorted: true };
    expect(await rowsOf(selfJoin(path, options))).toEqual([
      ['1', '0', '0', '1', '299999', '300000'],
      ['300000', '299999', '0', '300000', '0', '1'],
    ]);
    await expect(rowsOf(selfJoin(path, { tree: true }))).rejects.toThrow(/longer than 1,048,576 bytes\n.*--drop path/);
  });

  test('Rounds grow with the logarithm of the depth, and measure long paths before they build them', async () => {
    const [path, output] = [chain(200), filesAt({})('out.tsv')];
    const options = { tree: true, strategy: 'partition', output };
    expect((await selfJoin(path, { ...options, drop: 'path' }).run()).rounds).toBe(2 + 8);
    const rows = await rowsOf(selfJoin(path, { tree: true, strategy: 'partition', where: 'depth = 200' }));
    expect(rows).toEqual([['200', '199', '0', '200', Array.from({ length: 201 }, (_, n) => n).join('/'), '0']]);
    await expect(selfJoin(path, { ...options, overwrite: true, maxRowSize: 500 }).run()).rejects.toThrow('500 bytes');
  });

  test('A tree that outgrows its memory goes on in rounds', async () => {
    const path = filesAt({ 't.tsv': lines(3000, (n) => `${n + 1}\t${n >> 4}`) });
    const run = (memory) =>
      selfJoin(path('t.tsv'), { tree: true, strategy: 'broadcast', memory, output: path(memory) }).run();
    const [held, outgrown] = [await run('1m'), await run('200k')];
    expect(outgrown.notes).toEqual(['The broadcast strategy outgrew its memory, so repartition took over.']);
    expect([outgrown.graph, outgrown.output]).toEqual([held.graph, held.output]);
  });
});

describe('--where and --select', () => {
  for (const strategy of ['broadcast', 'partition', 'repartition']) {
    check(`A closure under ${strategy} is filtered only once it is whole`, {
      files: FAMILY,
      run: `mrjoin self-join f.tsv --closure --where 'steps = 3' --select 'upper(child) as who, steps * 2, ancestor' --strategy ${strategy}`,
      rows: 'who\tsteps * 2\tancestor\nIVY\t6\teve\n',
      says: ['output: 1 row, after --where left out 7'],
    });
  }

  once('The rounds of --depth keep the routes that the last one needs', {
    files: FAMILY,
    run: `mrjoin self-join f.tsv --depth 3 --where "child = 'ivy' and ancestor = 'eve'" --drop child --strategy repartition; mrjoin self-join f.tsv --via --where "parent = 'fay'"`,
    rows: 'eve\nhal\teve\tfay\n',
  });

  test("--sorted goes by the self-join's own columns, and a typed result has the types of the expressions", async () => {
    const path = filesAt(FAMILY);
    const options = { closure: true, sorted: true, where: 'steps > 1', select: 'ancestor, steps / 2 as half, steps' };
    for (const strategy of ['auto', 'repartition']) {
      expect(await selfJoin(path('f.tsv'), { ...options, strategy }).toArray()).toEqual([
        { ancestor: 'eve', half: 1, steps: 2 },
        { ancestor: 'eve', half: 1.5, steps: 3 },
        { ancestor: 'fay', half: 1, steps: 2 },
        { ancestor: 'gus', half: 1, steps: 2 },
      ]);
    }
  });
});

check('names such as manager,employee say which is the parent, whatever columns follow', {
  files: { 'm.csv': 'manager,employee,since\nann,bo,2020\n' },
  run: 'mrjoin self-join m.csv --header --closure',
  rows: 'child,ancestor,steps\nbo,ann,1\n',
});

check('with --child alone, a second column that holds no parents is refused', {
  files: { 's.csv': 'id,name,boss\n1,Ann,\n2,Bo,1\n' },
  run: 'mrjoin self-join s.csv --child id --tree',
  error: ['--parent boss'],
});
