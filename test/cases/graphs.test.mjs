// Small cases of --components and --multiply, and the shapes of graph that are hard for them.
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { bytesOf, filesAt, library, lines, selfJoin, tune } from '../support/library.mjs';
import { bash, folderWith } from '../support/shell.mjs';

const COMPONENTS = { child: 'a', parent: 'b', components: true };
const TOTALS = { child: 'part', parent: 'assembly', closure: true, multiply: 'qty' };
const parts = (rows) => `part,assembly,qty\n${rows}`;

const textOf = async (csv, options) =>
  String(await bytesOf((output) => selfJoin(filesAt({ 'e.csv': csv })('e.csv'), { ...options, sorted: true, output })));

describe.each(['broadcast', 'partition', 'repartition'])('under %s', (strategy) => {
  const components = (rows, options) => textOf(`a,b\n${rows}`, { ...COMPONENTS, strategy, ...options });
  const totals = (rows, options) => textOf(parts(rows), { ...TOTALS, strategy, ...options });

  test('components ignore direction, and keep a name that stands alone', async () => {
    expect(await components('q,z\nm,z\nx,y\nk,\n,l\n,\ns,s\n')).toBe(
      'name,component\nk,k\nl,l\nm,m\nq,m\ns,s\nx,x\ny,x\nz,m\n',
    );
  });

  test('components are filtered and shaped', async () => {
    const options = { where: 'name != component', select: 'upper(component) as first,name' };
    expect(await components('q,z\nm,z\nk,\n', options)).toBe('first,name\nM,q\nM,z\n');
  });

  test('a placeholder that would connect everything is refused', async () => {
    await expect(components('p,NULL\nq,NULL\n')).rejects.toThrow('Give --null NULL');
    expect(await components('p,NULL\nq,NULL\nNULL,r\n', { null: 'NULL' })).toBe('name,component\np,p\nq,q\nr,r\n');
  });

  test('a bike takes the bolts of its wheels and its own', async () => {
    expect(await totals('wheel,bike,2\nbolt,wheel,5\nbolt,bike,4\nbike,,\n')).toBe(
      'child,ancestor,qty\nbolt,bike,14\nbolt,wheel,5\nwheel,bike,2\n',
    );
  });

  test('a quantity may be an expression with a name, which --where reads as a number', async () => {
    const options = { multiply: 'coalesce(qty, 1) * 1.5 as need', where: 'need > 4' };
    expect(await totals('wheel,bike,\nbolt,wheel,10\n', options)).toBe(
      'child,ancestor,need\nbolt,bike,22.50\nbolt,wheel,15.0\n',
    );
  });

  test.each([
    ['', 'e.csv:3: this edge has no quantity'],
    ['two', 'e.csv:3: the quantity "two" is not a number'],
    ['1e40', 'e.csv:3: the quantity "1e40" has more than 38 digits'],
  ])('the quantity "%s" is refused with its line', async (qty, message) => {
    await expect(totals(`wheel,bike,2\nbolt,wheel,${qty}\n`)).rejects.toThrow(message);
  });

  test('a total may have 38 digits, and no more', async () => {
    const nines = '9'.repeat(19);
    expect(await totals(`a,b,${nines}\nb,c,${nines}\n`)).toContain(`a,c,${BigInt(nines) ** 2n}\n`);
    const message = 'the total quantity of "a" in "c" has more than 38 digits';
    await expect(totals(`a,b,${nines}9\nb,c,${nines}\n`)).rejects.toThrow(message);
    await expect(totals('a,b,1e-20\nb,c,1e-19\n')).rejects.toThrow(message);
  });

  test('a cycle is refused by name, even one whose products outgrow their digits first', async () => {
    await expect(totals('x,b,1\nb,c,1\nc,a,1\na,b,1\n')).rejects.toThrow(
      'e.csv: "a" is its own ancestor, so its quantities have no total: "a" → "b" → "c" → "a"',
    );
    await expect(totals('a,a,1\n')).rejects.toThrow('"a" → "a"');
    const ring = lines(20, (n) => `p${n},p${(n + 1) % 20},1000000`);
    await expect(totals(ring)).rejects.toThrow('"p8" → "p9" → … → "p0"');
  });

  test('2 to the power of 59 routes are summed, and not listed', async () => {
    const ladder = lines(240, (n) => `${'lr'[n & 1]}${n >> 2},${'lr'[(n >> 1) & 1]}${(n >> 2) + 1},1`);
    const options = { where: "child = 'l0' and ancestor = 'r60'" };
    expect(await totals(ladder, options)).toBe(`child,ancestor,qty\nl0,r60,${2n ** 59n}\n`);
  });
});

test('the rounds for a long path and for a giant star grow as a logarithm', async () => {
  tune(JSON.stringify({ blockBytes: 4096, spillBytes: 40_000 }));
  const count = 3000;
  const step = (n) => `n${n},n${n + 1}`;
  for (const edge of [step, (n) => step((n * 1009) % count), (n) => `n${n + 1},n0`]) {
    const at = filesAt({ 'e.csv': `a,b\n${lines(count, edge)}` });
    const options = { ...COMPONENTS, strategy: 'repartition', memory: 1, output: at('out.csv') };
    const { components, rounds } = await selfJoin(at('e.csv'), options).run();
    expect(components).toEqual({
      count: 1,
      names: count + 1,
      alone: 0,
      largest: { component: 'n0', names: count + 1 },
    });
    expect(rounds).toBeLessThanOrEqual(Math.log2(count));
  }
});

test('components that outgrow memory go on in rounds', async () => {
  const at = filesAt({ 'e.csv': `a,b\n${lines(50, (n) => `a${n},b${n % 5}`)}` });
  const report = await selfJoin(at('e.csv'), {
    ...COMPONENTS,
    strategy: 'broadcast',
    memory: 600,
    output: at('out.csv'),
  }).run();
  expect([report.components.count, report.notes]).toEqual([5, [expect.stringContaining('so repartition took over')]]);
});

describe('the default columns of a parts list', () => {
  const DEFAULTS = { closure: true, multiply: 'qty' };

  test.each(['product,material', 'parent_part,part_no', 'Assembly,SubAssembly', 'kit,sku'])(
    'are refused under the header %s, and the remedy gives the totals',
    async (header) => {
      const [parent, child] = header.split(',');
      const csv = `${header},qty\nbike,wheel,2\nwheel,bolt,5\n`;
      await expect(textOf(csv, DEFAULTS)).rejects.toThrow('column 1 is the child by default');
      expect(await textOf(csv, { ...DEFAULTS, child, parent })).toContain('bolt,bike,10\n');
    },
  );

  test.each(['part,assembly', 'item,parent_part', 'company,partner', 'a,b'])('are taken under %s', async (header) => {
    expect(await textOf(`${header},qty\nwheel,bike,2\nbolt,wheel,5\n`, DEFAULTS)).toContain('bolt,bike,10\n');
  });

  test('change places under the header assembly,part', async () => {
    expect(await textOf('assembly,part,qty\nbike,wheel,2\nwheel,bolt,5\n', DEFAULTS)).toContain('bolt,bike,10\n');
  });

  test('are refused if one of them is the quantity', async () => {
    await expect(textOf('item,qty,used_in\nwheel,2,bike\n', DEFAULTS)).rejects.toThrow('read as the parent');
    await expect(textOf('7,8\n8,9\n', { closure: true, multiply: 1 })).rejects.toThrow('read as the child');
  });
});

test('a very deep chain overflows no stack', async () => {
  const depth = 200_000;
  const chain = lines(depth, (n) => `p${n},p${n + 1},1`);
  const cwd = folderWith({ 'chain.csv': parts(chain), 'ring.csv': parts(`${chain}p${depth},p0,1\n`) });
  const run = (file) => `mrjoin self-join ${file} --child part --parent assembly --closure --multiply qty`;
  expect((await bash(`${run('chain.csv')} | head -2`, { cwd })).stdout).toMatch(/^child,ancestor,qty\np\d+,p\d+,1\n$/);
  expect((await bash(run('ring.csv'), { cwd })).stderr).toContain('"p0" is its own ancestor');
});

test('names longer than the kernel takes are grouped and multiplied', async () => {
  const long = 'x'.repeat(4 << 20);
  const named = async (csv, options) => (await textOf(csv, options)).replaceAll(long, 'LONG');
  expect(await named(`a,b\nq,z\n${long},y\nz,${long}\n`, COMPONENTS)).toBe('name,component\nq,q\nLONG,q\ny,q\nz,q\n');
  expect(await named(parts(`a,${long},2\n${long},b,0.5\n`), TOTALS)).toBe(
    'child,ancestor,qty\na,b,1.0\na,LONG,2\nLONG,b,0.5\n',
  );
});

test('objects keep their types, and a blank is no name on either side', async () => {
  const numbers = [
    { a: 10, b: 9 },
    { a: 7, b: null },
  ];
  expect(await library.selfJoin(numbers, { ...COMPONENTS, sorted: true }).toArray()).toEqual([
    { name: 10, component: 10 },
    { name: 7, component: 7 },
    { name: 9, component: 10 },
  ]);
  const blanks = [
    { a: '', b: 'p' },
    { a: '', b: 'q' },
    { a: 'r', b: '' },
  ];
  const rows = await library.selfJoin(blanks, { ...COMPONENTS, sorted: true }).toArray();
  expect(rows).toEqual(['p', 'q', 'r'].map((name) => ({ name, component: name })));
});

test('the totals of objects are exact, also by way of Parquet', async () => {
  const edges = [
    { part: 1, assembly: 2, qty: 0.1 },
    { part: 2, assembly: 3, qty: 3 },
  ];
  const options = { ...TOTALS, where: 'child = 1 and ancestor = 3' };
  expect(await library.selfJoin(edges, options).toArray()).toEqual([{ child: 1, ancestor: 3, qty: 0.3 }]);
  const output = filesAt({})('totals.parquet');
  await library.selfJoin(edges, { ...options, output }).run();
  const again = library.selfJoin(output, {
    child: 1,
    parent: 2,
    closure: true,
    multiply: 3,
    outputFormat: 'csv',
    output: `${output}.csv`,
  });
  await again.run();
  expect(readFileSync(`${output}.csv`, 'utf8')).toBe('child,ancestor,qty\n1,3,0.3\n');
});

test("the report's page describes the components", async () => {
  const at = filesAt({ 'e.csv': 'a,b\n<q>,z\nm,z\nk,\n' });
  await selfJoin(at('e.csv'), { ...COMPONENTS, output: at('out.csv'), report: at('page.html') }).run();
  const page = readFileSync(at('page.html'), 'utf8');
  expect(page).toContain('e.csv has 4 names in 2 groups');
  expect(page).not.toContain('<q>');
});
