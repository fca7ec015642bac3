import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { REPOSITORY } from './run/programs';

export interface CommonOptions {
  runs: number;
  scale: number;
  dataDir: string;
  baseline?: string;
  write?: true;
}

export interface BuildOption {
  bin: string;
}

/** A parser with the options that the local benchmark and the one on Hadoop take. */
export function benchmarkCommand(name: string, description: string): Command {
  const help = 'the dist folder of another build, which this one must be no slower than';
  return commonCommand(name, description, 3).option('--baseline <path>', help, parseBuild);
}

/** A parser with the options that the sweep takes too. */
export function commonCommand(name: string, description: string, runs: number): Command {
  return new Command(name)
    .description(description)
    .option('--runs <n>', 'runs of each contender', parseCount, runs)
    .option('--scale <factor>', 'multiplies the rows of every large table', parsePositive, 1)
    .option(
      '--data-dir <path>',
      'where tables are cached and outputs written',
      parsePath,
      join(tmpdir(), 'mrjoin-bench'),
    )
    .option('--write', 'put the figures in docs/performance.md');
}

export const binOption = (): Option =>
  new Option('--bin <path>', "the folder of mrjoin's executables")
    .argParser(parseBuild)
    .default(join(REPOSITORY, 'dist'));

export function parsePositive(text: string): number {
  const value = Number(text);
  if (!(value > 0 && Number.isFinite(value))) throw new InvalidArgumentError('Give a number above 0.');
  return value;
}

export function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(text);
}

export function parsePath(text: string): string {
  return resolve(text);
}

function parseBuild(text: string): string {
  if (!existsSync(join(text, 'mrjoin'))) throw new InvalidArgumentError('That folder has no mrjoin.');
  return resolve(text);
}

export function parseListOf(choices: string[]): (text: string) => string[] {
  return (text) => {
    const names = text.split(',');
    if (names.every((name) => choices.includes(name))) return names;
    throw new InvalidArgumentError(`Choose from ${choices.join(', ')}.`);
  };
}
