// The product as its users get it: installed into an empty folder, with none of this repository's files beside it.
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { bash, ROOT } from '../support/shell.mjs';

const ROW = '1\ta\t1\tx\n';

const TYPED_CALLER = `import { join, JoinError, type Report, selfJoin } from 'mrjoin';

export async function main(): Promise<number | undefined> {
  const job = join('l', 'r', { type: 'left', on: [1, 'id'], rightSkip: 1, unmatchedLeft: 'u', signal: new AbortController().signal });
  for await (const row of job) row[0].toUpperCase();
  const report: Report = await job.report;
  await selfJoin('e', { closure: true }).run().catch((error) => error instanceof JoinError && error.line);
  return report.left.matched;
}
`;

let top;

async function succeed(line, cwd) {
  // Neither dist/ nor the tools that `npm run` puts on PATH may stand in for what is installed.
  const others = process.env.PATH.split(delimiter).filter((folder) => !folder.startsWith(ROOT));
  const PATH = [join(cwd, 'node_modules/.bin'), dirname(process.execPath), ...others].join(delimiter);
  const { status, stdout, stderr } = await bash(`set -eo pipefail; ${line}`, { cwd, env: { PATH } });
  expect(status, `${line}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}

// A repository of the files as they are now, with no dist/, so that installing has to build it.
beforeAll(async () => {
  top = mkdtempSync(join(tmpdir(), 'test-mrjoin-'));
  const left = ['.git', 'node_modules', 'dist'].map((name) => join(ROOT, name));
  cpSync(ROOT, join(top, 'source'), { recursive: true, filter: (path) => !left.includes(path) });
  const commit = 'git -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit -qm test';
  await succeed(`git init -q; git add -A; ${commit}`, join(top, 'source'));
});

afterAll(() => rmSync(top, { recursive: true, force: true }));

async function packed() {
  await succeed('git clone -q source packed', top);
  symlinkSync(join(ROOT, 'node_modules'), join(top, 'packed/node_modules'));
  await succeed('npm pack --pack-destination ..', join(top, 'packed'));
  return join(
    top,
    readdirSync(top).find((name) => name.endsWith('.tgz')),
  );
}

describe.each([
  ['pack', packed],
  ['git', () => `git+file://${top}/source`],
])('installed from %s', (name, address) => {
  let folder;
  const write = (path, text) => writeFileSync(join(folder, path), text);

  beforeAll(async () => {
    folder = join(top, name);
    mkdirSync(folder);
    write('package.json', '{}');
    await succeed(`npm install --no-audit --no-fund '${await address()}'`, folder);
    write('l', '1\ta\n2\tb\n');
    write('r', '1\tx\n');
  });

  test('it brings no other package, and no source', () => {
    expect(readdirSync(join(folder, 'node_modules')).filter((entry) => entry[0] !== '.')).toEqual(['mrjoin']);
    expect(existsSync(join(folder, 'node_modules/mrjoin/src'))).toBe(false);
  });

  test.each([
    'mrjoin join l r',
    "mrjoin join 'l*' r --encoding gbk --strategy repartition",
    `MRJOIN_TUNING='{"inlineBytes":0}' mrjoin join l r`,
    'mrjoin-map --left l --right r | sort | mrjoin-reduce',
  ])('%s', async (line) => {
    expect(await succeed(line, folder)).toBe(ROW);
  });

  test('suggest', async () => {
    write('sales.csv', 'sale,shop\n1,north\n2,south\n3,north\n');
    write('sites.csv', 'name\nnorth\nsouth\n');
    expect(await succeed('mrjoin suggest sales.csv sites.csv', folder)).toContain('\nshop,name,');
  });

  test('a chain of Parquet tables, on threads, to Zstandard and back', async () => {
    write('sales.csv', 'sale,shop\n1,s1\n2,s2\n');
    write('shops.jsonl', '{"shop":"s1","city":7}\n');
    write('cities.csv', 'city,name\n7,Oslo\n');
    const toParquet = (file) =>
      `mrjoin join ${file} ${file} --on 1 --header --type semi -o ${file.split('.')[0]}.parquet`;
    const line = `${toParquet('sales.csv')}; ${toParquet('cities.csv')}
      mrjoin join shops.jsonl sales.csv --on shop --type semi -o shops.parquet
      MRJOIN_TUNING='{"inlineBytes":0}' mrjoin join sales.parquet --with shops.parquet --on shop \\
        --with cities.parquet --on city --select sale,name -o out.csv.zst
      mrjoin join out.csv.zst sales.csv --on sale --type semi`;
    expect(await succeed(line, folder)).toBe('sale,name\n1,Oslo\n');
  });

  test.each([
    ['caller.mjs', "import { join, selfJoin, JoinError } from 'mrjoin';"],
    ['caller.cjs', "const { join } = require('mrjoin');"],
  ])('the library in %s', async (file, load) => {
    write(file, `${load}\n(async () => { for await (const row of join('l', 'r')) console.log(row.join('\\t')); })();`);
    expect(await succeed(`node ${file}`, folder)).toBe(ROW);
  });

  test("an editor finds each option's comment", () => {
    const types = readFileSync(join(folder, 'node_modules/mrjoin/dist/types/library/call.d.ts'), 'utf8');
    expect(types).toContain('/** ignore letter case */\n    ignoreCase?:');
  });

  test("a caller's TypeScript is checked", async () => {
    write('good.mts', TYPED_CALLER);
    write('good.cts', TYPED_CALLER);
    write('bad.mts', "import { join } from 'mrjoin';\njoin('l', 'r', { type: 'sideways' });\n");
    const tsc =
      `node '${ROOT}/node_modules/typescript/bin/tsc' --noEmit --strict --module nodenext --target es2022 ` +
      `--typeRoots '${ROOT}/node_modules/@types' --types node`;
    await succeed(`${tsc} good.mts good.cts`, folder);
    expect(await succeed(`! ${tsc} bad.mts`, folder)).toMatch(/^bad\.mts\(2,.*"sideways"/s);
  });
});
