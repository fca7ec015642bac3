import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { split } from 'shlex';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { isOnPath, REPOSITORY } from '../../scripts/bench/run/programs';
import { ENTRIES, UNTIMED } from '../../scripts/bench/sweep/entries';
import { option, PLAIN } from '../../scripts/bench/sweep/entry';
import { LIBRARY_ENTRIES } from '../../scripts/bench/sweep/library';
import { sweep } from '../../scripts/bench/sweep/run';
import { VARIANTS } from '../../scripts/bench/sweep/variants';
import { USAGES } from '../../src/cli/usages';
import { LISTED_FUNCTIONS } from '../../src/expressions/functions/table';
import { OPTIONS } from '../../src/options/table';
import { CODECS, COMPRESSORS } from '../../src/storage/codecs';

vi.mock('../../scripts/bench/log');

const lines = [...ENTRIES.map(({ command }) => command), ...Object.keys(LIBRARY_ENTRIES)];
const commands = lines.map((line) => split(line));

/** Gives the word after each use of the option, in any of its forms. */
function valuesOf(name) {
  const { short, sides } = OPTIONS[name];
  const sided = sides ? ['left', 'right'].map((side) => (sides.last ? `--${name}-${side}` : `--${side}-${name}`)) : [];
  const flags = [`--${name}`, `-${short}`, ...sided];
  return commands.flatMap((words) => words.flatMap((word, at) => (flags.includes(word) ? [words[at + 1]] : [])));
}

describe('the sweep times', () => {
  const timed = Object.keys(OPTIONS).filter((name) => !UNTIMED[name]);

  test('every option that has no stated reason to go without', () => {
    expect(Object.keys(OPTIONS).filter((name) => valuesOf(name).length > 0)).toEqual(timed);
  });

  test('every choice of those options, and so every format', () => {
    const missing = (name) => OPTIONS[name].value.choices?.filter((choice) => !valuesOf(name).includes(choice)) ?? [];
    expect(timed.flatMap((name) => missing(name).map((choice) => `--${name} ${choice}`))).toEqual([]);
  });

  test('every command', () => {
    const programs = [...Object.keys(USAGES).map((name) => `mrjoin ${name} `), 'mrjoin-map', 'mrjoin-reduce'];
    expect(programs.filter((program) => !lines.some((line) => line.includes(program)))).toEqual([]);
  });

  test('every codec, read and written', () => {
    const lacking = (codecs, files) => codecs.filter(({ ending }) => !files.some((file) => ending.test(file)));
    const inputs = commands.flatMap((words) => words[2] ?? []);
    expect(lacking(CODECS, inputs)).toEqual([]);
    expect(lacking(COMPRESSORS, valuesOf('output'))).toEqual([]);
  });

  test('every function of expressions', () => {
    const isCalled = ({ name }) => lines.some((line) => new RegExp(`\\b${name}\\(`).test(line));
    expect(LISTED_FUNCTIONS.filter((entry) => !isCalled(entry)).map(({ name }) => name)).toEqual([]);
  });

  test('a peer beside each entry that has a reason to cost more', () => {
    expect(ENTRIES.filter(({ reason, peer }) => reason && !peer).map(({ label }) => label)).toEqual([]);
  });
});

test.skipIf(process.platform !== 'linux' || !isOnPath('time'))(
  'the sweep does not count a run that fails, or that writes too few rows',
  async () => {
    const dataDir = mkdtempSync(join(tmpdir(), 'mrjoin-sweep-'));
    onTestFinished(() => rmSync(dataDir, { recursive: true }));
    const entries = [PLAIN, option('--type semi'), option('--type anti', { rows: 1 }), option('--type none')];
    const [bin, { signal }] = [join(REPOSITORY, 'dist'), new AbortController()];
    const settings = { variant: VARIANTS.ascii, scale: 0.0005, runs: 1, dataDir, bin, signal };
    const { timings, faults } = await sweep(entries, settings);
    expect(timings.map(({ entry }) => entry.label)).toEqual(['--type semi']);
    expect(faults).toEqual([
      expect.stringMatching(/^--type anti: \d+ rows where about 1000 were expected$/),
      expect.stringMatching(/^--type none: exit status 2/),
    ]);
  },
);
