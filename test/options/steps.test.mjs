import { describe, expect, test } from 'vitest';
import { parseCommandLine } from '../../src/cli/commands.ts';
import { joinCall } from '../../src/library/call.ts';
import { requestOf } from '../../src/library/request.ts';

function fromCommand(line) {
  const { inputs, options } = parseCommandLine(['join', ...line.split(' ')]);
  return requestOf({ kind: 'join', inputs, options });
}
const fromLibrary = (...args) => requestOf(joinCall(...args));

describe('on the command line', () => {
  test("an option goes to the --with before it, unless it is the whole run's", () => {
    const { inputs, options } = fromCommand(
      'f --type left --with a --on x --select 1 -d ; --left-skip 1 --with=b --left-on y --right-on z --no-header ' +
        '--unmatched-left u --select 2 --left-names p,q --right-names r',
    );
    expect(inputs).toEqual(['f']);
    expect(options).toEqual({
      type: 'left',
      select: '1,2',
      leftSkip: '1',
      leftNames: 'p,q',
      with: [
        { table: 'a', on: ['x'], delimiter: ';' },
        { table: 'b', leftOn: 'y', rightOn: 'z', header: false, unmatchedLeft: 'u', rightNames: 'r' },
      ],
    });
  });

  test.each([
    ['f --with a --on x --with b --type left --type full', 'step 2 (b): --type is given twice'],
    ['f g --on k --with a --as x --as y', 'step 2 (a): --as is given twice'],
    ['f --with part1 part2 --on x', 'the table "part2" comes after a --with'],
    ['f --on x --with a', '--on comes before the first --with, so it belongs to no step'],
    ['f --with --on x', '--with has no value before --on'],
  ])('%s is refused', (line, message) => expect(() => fromCommand(line)).toThrow(message));
});

describe('in the library', () => {
  const steps = [{ table: 'c', on: 'id' }];

  test('a chain starts from one table, two, or a list', () => {
    expect(fromLibrary('a', { with: steps })).toEqual({ kind: 'join', inputs: ['a'], options: { with: steps } });
    expect(fromLibrary('a', 'b', { with: steps }).inputs).toEqual(['a', 'b']);
    expect(fromLibrary(['a', 'b'], { with: steps }).inputs).toEqual(['a', 'b']);
  });

  test("a list becomes the command's text", () => {
    const select = ['left.*', 'price as cost', '3-5', 2, '2016', 'a,b', '5" disk', '"c,d" as e'];
    const { options } = fromLibrary('a', {
      select,
      drop: [],
      with: [{ table: 'b', leftOn: ['x', 'y'], on: ['p', 'q'] }],
    });
    expect(options).toEqual({
      select: 'left.*,price as cost,3-5,2,"2016","a,b","5"" disk","c,d" as e',
      with: [{ table: 'b', leftOn: 'x,y', on: ['p', 'q'] }],
    });
  });

  test.each([
    [{ on: 'id' }, 'step 2: this step has no table'],
    [{ table: 7 }, 'step 2: its table is not'],
    [{ table: 'd', tpye: 'left' }, 'step 2 (d): a step has no option "tpye"\n  Did you mean type?'],
    [{ table: 'd', select: 'a' }, 'step 2 (d): select is an option of the whole join'],
    [{ table: 'd', trim: 'yes' }, 'step 2 (d): the option trim has a value of the wrong type'],
  ])('the step %j is refused', (step, message) => {
    expect(() => fromLibrary('a', { with: [...steps, step] })).toThrow(message);
  });
});
