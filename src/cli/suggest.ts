// Runs `mrjoin suggest`. The ranked keys are the result, and the report on stderr gives the join command for the best
// one.
import { quote } from 'shlex';
import { usageError } from '../base/errors.js';
import { counted, figure, printable } from '../base/text.js';
import { suggestForCommand } from '../library/suggest.js';
import { parseArguments } from '../options/command-line.js';
import { camelCase, formsOf, inCamelCase } from '../options/forms.js';
import type { JoinOptions } from '../options/options.js';
import type { SampleReport, Suggestions } from '../plan/suggest/suggest-keys.js';
import { flagsFor, percentage, type Suggestion } from '../plan/suggest/suggestion.js';
import { paint } from './colour.js';
import { ProgressBar } from './progress-bar.js';
import { isOnScreen, tell } from './stderr.js';
import { USAGES } from './usages.js';

export async function suggestCommand(args: string[], signal: AbortSignal): Promise<void> {
  const { values, operands } = parseArguments('suggest', args, USAGES.suggest);
  if (operands.length !== 2) {
    throw usageError(
      `suggest takes two tables, and got ${operands.length}`,
      'Name a left and a right table. A folder or a quoted glob is one table, however many files it has.',
    );
  }
  const options = inCamelCase(values) as JoinOptions;
  const bar = isOnScreen() && !process.stdout.isTTY && !options.quiet ? new ProgressBar(process.stderr) : undefined;
  const own = { ...options, output: options.output ?? process.stdout, signal, onProgress: bar?.update };
  const found = await suggestForCommand(operands, own).finally(() => bar?.close());
  if (!options.quiet) tell(reportText(found, operands, options));
}

function reportText({ keys: [best], left, right, notes }: Suggestions, paths: string[], given: JoinOptions): string {
  const isSampled = left.isSampled || right.isSampled;
  const warning = (line: string): string => paint('yellow', printable(line));
  const lines = [
    ...[`left ${sampleLine(left)}`, `right ${sampleLine(right)}`].map(printable),
    ...notes.map((note) => warning(`note: ${note}`)),
    ...(best ? bestLines(best, isSampled).map(printable) : nothingFits(left, right).map(warning)),
    ...(best ? [`  ${commandFor(best, paths, given)}`] : []),
  ];
  return `${lines.join('\n')}\n`;
}

function sampleLine({ name, rows, isSampled, allRows }: SampleReport): string {
  if (!isSampled) return `(${name}): ${counted(rows, 'row')}`;
  const whole = allRows === undefined ? 'from its start' : `of about ${figure(Number(allRows.toPrecision(2)))}`;
  return `(${name}): a sample of ${counted(rows, 'row')} ${whole}`;
}

function bestLines(
  { left, right, leftMatched, rightMatched, shape, isWeak }: Suggestion,
  isSampled: boolean,
): string[] {
  if (leftMatched === undefined) {
    return [
      `likely key, by its names alone: ${left} = ${right} (${shape}). The samples are too small to share a value.`,
    ];
  }
  const shares = `${percentage(leftMatched)} of the left rows and ${percentage(rightMatched)} of the right rows`;
  return [
    `best key: ${left} = ${right} (${shape}), which matches ${isSampled ? 'an estimated ' : ''}${shares}`,
    ...(isWeak ? ['It is a weak fit, which may be an accident. Look at some joined rows before you rely on it.'] : []),
  ];
}

function nothingFits(left: SampleReport, right: SampleReport): string[] {
  const empty = [left, right].find(({ rows }) => rows === 0);
  if (empty) return [`no key fits: ${empty.name} has no rows`];
  const where = left.isSampled || right.isSampled ? ' in the samples' : '';
  return [
    `no key fits: the columns share too few values${where}, or only values that any two tables might share by accident`,
  ];
}

/**
 * Returns the join command to paste. It has the key's options, and repeats this run's options for reading the tables.
 */
function commandFor({ options }: Suggestion, paths: string[], given: JoinOptions): string {
  const isForReading = new Set(
    formsOf('suggest', 'library')
      .filter(({ name, option }) => option.group === 'Input' || name === 'null' || name === 'properties')
      .map(({ name }) => camelCase(name)),
  );
  const reading = Object.fromEntries(Object.entries(given).filter(([name]) => isForReading.has(name)));
  const tables = paths.map((path) => quotePath(/^-./.test(path) ? `./${path}` : path));
  return `mrjoin join ${tables.join(' ')} ${flagsFor({ ...options, ...reading })}`;
}

/** Quotes a path for a shell. A control character is written as `$'\x1b'`, so that the terminal does not act on it. */
const quotePath = (path: string): string =>
  quote(path).replace(/\p{Cc}/gu, (sign) => `'$'${Buffer.from(sign).toString('hex').replace(/../g, '\\x$&')}''`);
