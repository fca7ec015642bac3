import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { candidatesFor } from '../../src/cli/completion/candidates.ts';
import { wordsOf } from '../../src/cli/completion/words.ts';
import { bash, folderWith } from '../support/shell.mjs';

vi.mock('../../src/library/index.ts', () => import('../support/library.mjs'));

// On a busy machine, the wait that is allowed for a key press would run out.
vi.spyOn(AbortSignal, 'timeout').mockImplementation(() => new AbortController().signal);

const FILES = {
  'people.csv': 'id,first name,city,$(touch run),2016\n1,a,b,c,d\n',
  'places.csv': 'code;id;country\n1;2;3\n',
  'air.txt': 'saved today\nfaa|name\n1|2\n',
};

test.each([
  ['se', ['self-join']],
  ['su', ['suggest']],
  ['suggest a b --left-sh', ['--left-sheet']],
  ['completion ', ['bash', 'zsh', 'fish']],
  ['join ', undefined],
  ['join a b -o ', undefined],
  ['join a --with ', undefined],
  ['join a b --right-k', ['--right-keep']],
  ['self-join a --cl', ['--closure']],
  ['join a b --type s', ['semi']],
  ['join a b --strategy=br', ['--strategy=broadcast']],
  ['join @people.csv @places.csv --on ', ['id']],
  ['join @people.csv @places.csv --on ci', ['city']],
  ['join @people.csv @places.csv --on city=', ['city=code', 'city=id', 'city=country']],
  ['join @people.csv @places.csv --on city=code,f', ['city=code,first name']],
  ['join @people.csv @places.csv --left-on ', ['id', 'first name', 'city']],
  ['join @people.csv @places.csv --right-on c', ['code', 'country']],
  ["join @people.csv @places.csv --select 'id,c", ['id,city', 'id,code', 'id,country']],
  ['join @people.csv @places.csv --drop right.i', ['right.id']],
  ['join @people.csv @places.csv --between id=code,co', ['id=code,code', 'id=code,country']],
  ['join @people.csv @places.csv --right-keep max:i', ['max:id']],
  ['join @people.csv --with @places.csv --on id --with @air.txt -d bar --skip 1 --on cou', ['country']],
  ['join @people.csv --with @air.txt -d bar --skip 1 --as to --select to.', ['to.faa', 'to.name']],
  ['self-join @places.csv --parent i', ['id']],
  ['join @missing.csv - --help --on ', []],
])('mrjoin %s', async (line, expected) => {
  const words = wordsOf(line.replaceAll('@', `${folderWith(FILES)}/`)).map(({ text }) => text);
  expect((await candidatesFor(words))?.map(({ word }) => word)).toEqual(expected);
});

test("bash's script calls mrjoin, which escapes what it offers", async () => {
  const cwd = folderWith(FILES);
  const line = 'mrjoin join people.csv places.csv --on=';
  const { stdout } = await bash(
    `eval "$(mrjoin completion bash)"; eval "spec=($(complete -p mrjoin))"
     COMP_LINE='${line}f > out' COMP_POINT=${line.length + 1} \${spec[4]} mrjoin f =`,
    { cwd },
  );
  expect(stdout).toBe('first\\ name\n');
  expect(existsSync(join(cwd, 'out'))).toBe(false);
});

test.each([
  ['zsh', 'first\\\\ name\n:4\n'],
  ['fish', 'first name\n:4\n'],
])("%s's script calls mrjoin", async (shell, answer) => {
  const call = `mrjoin completion ${shell} complete --`;
  const line = `mrjoin completion ${shell} | grep -qF '${call}' && ${call} join people.csv places.csv --on=f`;
  expect((await bash(line, { cwd: folderWith(FILES) })).stdout).toBe(answer);
});
