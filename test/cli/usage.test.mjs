import { expect, test } from 'vitest';
import { bash, folderWith } from '../support/shell.mjs';

const mrjoin = (rest) => bash(`mrjoin ${rest}`, { cwd: folderWith({ l: 'name\tcity\nAnn\tOslo\n' }) });

test.each([
  ['', 'Examples:'],
  ['jion l l', 'Did you mean join?'],
  ['join l l --ignorecase', 'Did you mean --ignore-case?'],
  ['join l l --strategy brodcast', 'Did you mean broadcast?'],
  ['join l l --type outer', 'Did you mean full? The types are inner, left'],
  ['join l l --on nmae', 'Did you mean "name"? The columns are "name", "city".'],
  ['join l l --on name --select ctiy', 'Did you mean "city"?'],
  ['join l l --on zip', 'named "zip"\n  The columns are'],
  ['join l l --on zip', '"city". If the tables name the key differently, give --on LEFT=RIGHT.'],
  ['join l l --right-skip x', '--right-skip "x"'],
  ['join l l --closure', 'It is an option of mrjoin self-join.'],
  ['self-join l --on 1', 'It is an option of mrjoin join.'],
  ['self-join l l', 'a self-join takes one table, and got 2'],
  ['join l l --on', "option '--on <columns>' argument missing"],
  ['join l l -o --overwrite', '--output has no value before --overwrite'],
  ['join l l --trim=yes', '--trim takes no value'],
  ['join l l --header --no-header', '--header and --no-header are both given'],
  ['join l l --no-header --on name', '--left-names'],
  ['self-join l --no-header --child name', 'the table has no header'],
  ['join l l --literal-quotes --csv-quotes', 'opposite ways'],
  ['join l l --right-escape slash', '--right-escape "slash" is unknown'],
  ['join l l --left-header --left-names a,b', '--left-skip 1'],
  ['join l l --runner hadoop -D a=1 -D a=2', '-D gives "a" two values'],
  ['join l l --runner hadoop -D a', 'Write it as name=value.'],
  ['join l', 'a join takes 2 to'],
  ['join l ""', 'the path of table 2 is empty'],
])('mrjoin %s is bad usage', async (rest, message) => {
  expect(await mrjoin(rest)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
});
