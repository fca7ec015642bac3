import { expect, test } from 'vitest';
import { parseCommandLine } from '../../src/cli/commands.ts';
import { checkRequest } from '../../src/options/check-request.ts';

test.each([
  ['join a b --how outer', 'In mrjoin, write --type full'],
  ['join a b --how=left_anti', 'In mrjoin, write --type anti'],
  ['join a b --key id', 'In mrjoin, write --on id'],
  ['join a b -k --trim', 'In mrjoin, write --on COLUMNS'],
  ['join a b -t;', "In mrjoin, write --delimiter ';'"],
  ['join --left a b', 'In mrjoin, write --type left\n'],
  ['join a b --suffix _r', 'In mrjoin, write --right-prefix TEXT'],
  ['join -1 2 -2 1 a b', 'In mrjoin, write --left-on 2'],
  ['join -a 2 a b', 'In mrjoin, write --type right'],
  ['join a b --by.y code', 'In mrjoin, write --right-on code'],
  ['join a b --no-case', 'In mrjoin, write --ignore-case'],
  ['join a b --tabs', 'In mrjoin, write --delimiter tab'],
  ['join a b --order-by total', 'In mrjoin, write --sorted\n  That sorts by the join'],
  ['join a b -on id', '-on would mean -o n\n  Did you mean --on?'],
  ['join a b -type left', 'Did you mean --type?'],
  ['a.csv b.csv --on id', 'Try mrjoin join a.csv b.csv --on id'],
  ['--on id a.csv b.csv', 'Try mrjoin join --on id a.csv b.csv'],
  ['merge a b', 'Try mrjoin join a b'],
  ['staff.csv --closure', 'Try mrjoin self-join staff.csv --closure'],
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
