// A case is a few small files, a shell line, and the rows or the refusal that it must give under every strategy.
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { bash, folderWith, sortedLines } from '../support/shell.mjs';

const STRATEGIES = ['broadcast', 'partition', 'repartition'];

export const encoded = (text, encoding) => iconv.encode(text, encoding);

const under = (strategy, line) => `mrjoin() { command mrjoin "$@" --strategy ${strategy}; }\n${line}`;

/**
 * `rows` is the standard output, in any order. `error` lists what a refusal holds, `says` what the report holds, and
 * `lacks` what it does not. With `mended`, the line is refused, and works with the options that the refusal names.
 */
export function check(why, { files, run, mended, ...expected }) {
  const choosesItself = !/mrjoin (self-)?join/.test(run) || /--(strategy|sorted|closure|depth)/.test(run);
  const lines = (line) => (choosesItself ? [line] : STRATEGIES.map((strategy) => under(strategy, line)));
  test(why, async () => {
    const pasted = mended?.add.split(/ (?=--)/);
    const steps = lines(mended ? `${run} ${mended.add}` : run).map((line) => [line, mended ?? expected]);
    if (pasted) steps.push([run, { error: [...pasted, ...(expected.error ?? [])] }]);
    await Promise.all(steps.map(([line, outcome]) => expectOutcome(line, files, outcome)));
  });
}

async function expectOutcome(line, files, { rows, error, says = [], lacks = [] }) {
  const { status, stdout, stderr } = await bash(line, { cwd: folderWith(files) });
  const context = `${line}\n${stdout}${stderr}`;
  expect(status === 0, context).toBe(error === undefined);
  if (error === undefined) expect(sortedLines(stdout), context).toEqual(sortedLines(rows));
  for (const text of error ?? says) expect(stderr, line).toContain(text);
  for (const text of [...lacks, '\n    at ']) expect(stderr, line).not.toContain(text);
}
