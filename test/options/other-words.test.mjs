import { expect, test } from 'vitest';
import { parseCommandLine } from '../../src/cli/commands.ts';
import { checkRequest } from '../../src/options/check-request.ts';

test.each([
  ['join a b --how outer', 'Here that is --type full'],
  ['join a b --how=left_anti', 'Here that is --type anti'],
  ['join a b --key id', 'Here that is --on id'],
  ['join a b -k --trim', 'Here that is --on COLUMNS'],
  ['join a b -t;', "Here that is --delimiter ';'"],
  ['join --left a b', 'Here that is --type left\n'],
  ['join a b --suffix _r', 'Here that is --right-prefix TEXT'],
  ['join -1 2 -2 1 a b', 'Here that is --left-on 2'],
  ['join -a 2 a b', 'Here that is --type right'],
  ['join a b --by.y code', 'Here that is --right-on code'],
  ['join a b --no-case', 'Here that is --ignore-case'],
  ['join a b --tabs', 'Here that is --delimiter tab'],
  ['join a b -on id', '-on would mean -o n\n  Did you mean --on?'],
  ['join a b -type left', 'Did you mean --type?'],
  ['a.csv b.csv --on id', 'Here that is mrjoin join a.csv b.csv --on id'],
  ['--on id a.csv b.csv', 'Here that is mrjoin join --on id a.csv b.csv'],
  ['merge a b', 'Here that is mrjoin join a b'],
  ['staff.csv --closure', 'Here that is mrjoin self-join staff.csv --closure'],
  ['self-join a --how left', 'See mrjoin self-join --help.'],
])('mrjoin %s', (line, advice) => expect(() => parseCommandLine(line.split(' '))).toThrow(advice));

test.each([
  ['how', 'type'],
  ['leftKey', 'leftOn'],
  ['suffixes', 'rightPrefix'],
  ['left_on', 'leftOn'],
])("the library's %s is %s", (theirs, ours) => {
  const request = { kind: 'join', inputs: ['a', 'b'], options: { [theirs]: 'x' } };
  expect(() => checkRequest(request)).toThrow(`Did you mean ${ours}?`);
});
