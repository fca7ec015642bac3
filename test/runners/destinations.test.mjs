import {
  chmodSync,
  chownSync,
  createWriteStream,
  existsSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { filesAt, join, lines } from '../support/library.mjs';
import { bash, folderWith } from '../support/shell.mjs';

const TABLES = { l: '1\ta\n2\tb\n', r: '1\tx\n3\tz\n' };
const RESULT = '1\ta\t1\tx\n';

const text = (path) => readFileSync(path, 'utf8');
const writeTo = (at, name, options) => join(at('l'), at('r'), { output: at(name), ...options }).run();
const refused = (reason) => ({ code: 'OUTPUT_REFUSED', reason: expect.stringContaining(reason) });

test('an existing file is replaced only with overwrite, and keeps its permissions', async () => {
  const at = filesAt({ ...TABLES, out: 'earlier\n' });
  chmodSync(at('out'), 0o640);
  await expect(writeTo(at, 'out')).rejects.toMatchObject(refused('already exists'));
  expect(text(at('out'))).toBe('earlier\n');
  await writeTo(at, 'out', { overwrite: true });
  expect([text(at('out')), statSync(at('out')).mode & 0o777]).toEqual([RESULT, 0o640]);
  expect(readdirSync(at())).toEqual(['l', 'out', 'r']);
});

const accessOf = (path) => {
  const { uid, gid, mode } = statSync(path);
  return [uid, gid, mode & 0o777];
};

test.runIf(process.platform === 'linux' && process.getuid() === 0).each([
  ['root keeps its owner and group', '', [1234, 5678, 0o664]],
  ['a member of its group keeps that', 'setpriv --bounding-set -chown --groups 5678', [0, 5678, 0o664]],
  ['anyone else gives their own group nothing new', 'setpriv --bounding-set -chown', [0, 0, 0o644]],
])("replacing another user's file, %s", async (_, prefix, expected) => {
  const at = filesAt({ ...TABLES, out: 'earlier\n' });
  chownSync(at('out'), 1234, 5678);
  chmodSync(at('out'), 0o664);
  await bash(`${prefix} mrjoin join l r -o out --overwrite`, { cwd: at() });
  expect([text(at('out')), accessOf(at('out'))]).toEqual([RESULT, expected]);
});

test('a name that is taken during the run undoes the outputs that were already in place', async () => {
  const at = filesAt(TABLES);
  const onProgress = () => writeFileSync(at('rest'), 'theirs\n');
  const run = writeTo(at, 'out', { unmatchedLeft: at('rest'), onProgress });
  await expect(run).rejects.toMatchObject(refused('already exists'));
  expect([readdirSync(at()), text(at('rest'))]).toEqual([['l', 'r', 'rest'], 'theirs\n']);
});

test.each([
  ['file', { out: 'earlier\n' }, 'out'],
  ['folder', { 'out/_SUCCESS': '', 'out/part-0': 'earlier\n' }, 'out/part-0'],
])('a replaced %s is put back when a draft cannot be moved', async (_, earlier, kept) => {
  const at = filesAt({ ...TABLES, ...earlier });
  mkdirSync(at('other'));
  const onProgress = () => existsSync(at('other')) && renameSync(at('other'), at('moved'));
  const run = writeTo(at, 'out', { unmatchedLeft: at('other/rest'), overwrite: true, onProgress });
  await expect(run).rejects.toMatchObject({ file: at('other/rest') });
  expect([readdirSync(at()), text(at(kept))]).toEqual([['l', 'moved', 'out', 'r'], 'earlier\n']);
});

test.each(['inner', 'anti'])('a stream that cannot open fails an %s join, with rows or none', async (type) => {
  const at = filesAt(TABLES);
  const output = createWriteStream(at('missing/out'));
  await expect(join(at('l'), at('l'), { type, output }).run()).rejects.toMatchObject({ cause: { code: 'ENOENT' } });
});

test('a new file gets the permissions that a shell would give it', async () => {
  const at = filesAt(TABLES);
  await bash('umask 027; mrjoin join l r -o out', { cwd: at() });
  expect(statSync(at('out')).mode & 0o777).toBe(0o640);
});

test("the name's ending decides the format", async () => {
  const at = filesAt(TABLES);
  await writeTo(at, 'out.CSV.gz');
  expect(gunzipSync(readFileSync(at('out.CSV.gz'))).toString()).toBe('1,a,1,x\n');
});

test.each([
  ['old', true],
  ['new', false],
])('a link to the file %s is followed', async (target, overwrite) => {
  const at = filesAt({ ...TABLES, 'd/old': 'earlier\n' });
  symlinkSync(`d/${target}`, at('link'));
  await writeTo(at, 'link', { overwrite });
  expect([lstatSync(at('link')).isSymbolicLink(), text(at(`d/${target}`))]).toEqual([true, RESULT]);
});

test('links in a circle are refused', async () => {
  const at = filesAt(TABLES);
  symlinkSync('link', at('link'));
  await expect(writeTo(at, 'link')).rejects.toMatchObject(refused('circle'));
});

test("only a job's folder is replaced", async () => {
  const at = filesAt({ ...TABLES, 'job/_SUCCESS': '', 'job/part-00000': '', 'mine/_SUCCESS': '', 'mine/notes': 'x' });
  await expect(writeTo(at, 'mine', { overwrite: true })).rejects.toMatchObject(refused("not a job's output"));
  await expect(writeTo(at, 'new/')).rejects.toMatchObject(refused('not a folder'));
  await expect(writeTo(at, 'new/rows')).rejects.toThrow('new: no such folder to write the output in');
  expect(text(at('mine/notes'))).toBe('x');
  await writeTo(at, 'job', { overwrite: true });
  expect(text(at('job'))).toBe(RESULT);
});

test.each([
  ['d/a', 'd/../d/a'],
  ['d/a', 'hard'],
  ['d/a', 'soft'],
  ['soft', 'd/a'],
  ['d', 'd/new'],
  ['d', 'hard'],
  ['d', 'to-d/new'],
  ['d/a', 'd'],
  ['d/*', 'd/a'],
])('the input %s is not harmed by the output %s', async (input, output) => {
  const at = filesAt({ 'd/a': TABLES.l, r: TABLES.r });
  linkSync(at('d/a'), at('hard'));
  symlinkSync('d/a', at('soft'));
  symlinkSync('d', at('to-d'));
  for (const option of ['output', 'report', 'unmatchedLeft']) {
    const job = join(at(input), at('r'), { [option]: `${at()}/${output}`, overwrite: true });
    await expect(job.run()).rejects.toMatchObject(refused('lies inside the input'));
  }
  expect([readdirSync(at('d')), text(at('d/a'))]).toEqual([['a'], TABLES.l]);
});

test.each(['l r >> l', '- r < l >> l', '- r -o l --overwrite < l', 'l r -o /dev/stdout >> l'])(
  'mrjoin join %s is refused',
  async (rest) => {
    const at = filesAt(TABLES);
    expect((await bash(`mrjoin join ${rest}`, { cwd: at() })).status).toBe(2);
    expect(text(at('l'))).toBe(TABLES.l);
  },
);

test('two outputs may not share a file', async () => {
  const at = filesAt(TABLES);
  await expect(writeTo(at, 'out', { unmatchedLeft: `${at()}/./out` })).rejects.toThrow('is given for two outputs');
});

test.each([
  ['mrjoin join l r -o /dev/null && test -c /dev/null', ''],
  ['mrjoin join l r -o /dev/stdout | cat', RESULT],
  ['{ echo top; mrjoin join l r -o /dev/stdout; echo end; } > f; cat f', `top\n${RESULT}end\n`],
  ['mrjoin join l r -o >(cat)', RESULT],
  ['mkfifo p; cat p & mrjoin join l r -o p && test -p p', RESULT],
])('%s', async (line, stdout) => {
  expect(await bash(line, { cwd: folderWith(TABLES) })).toMatchObject({ status: 0, stdout });
});

test.each([
  ['-o saved --unmatched-left >(head -n 1)', 100_000],
  ['--unmatched-left saved | head -n 1', 100_000],
])('a reader that leaves early costs no other output: %s', async (rest, count) => {
  const at = filesAt({ l: lines(2 * count, (n) => `${n}\ta`), r: lines(count, (n) => `${2 * n}\tx`) });
  expect(await bash(`set -o pipefail; mrjoin join l r -q ${rest}`, { cwd: at() })).toMatchObject({
    status: 0,
    stderr: '',
  });
  expect(text(at('saved')).split('\n')).toHaveLength(count + 1);
});
