import { usageError } from '../../base/errors.js';
import { quoted } from '../../base/text.js';
import { type PipeOptions, parseArguments } from '../../options/command-line.js';

export const HELP =
  'Turns the sorted lines of mrjoin-map into joined rows. A key too large for memory spills to TMPDIR.';

const EXAMPLES = `
  mrjoin-map --left users.tsv --right posts.tsv --on 1 | sort | mrjoin-reduce --type full
  mrjoin-map --left users.tsv --right posts.tsv --on 1 | sort | mrjoin-reduce --select left.2,right.3
  mrjoin-map --self-join < family.tsv | sort | mrjoin-reduce --via`;

export type ReduceOptions = PipeOptions<'reduce'>;

export function parseReduceOptions(args: string[]): ReduceOptions {
  const { values, operands } = parseArguments('reduce', args, { operands: '', about: HELP, examples: EXAMPLES });
  if (operands.length === 0) return values;
  throw usageError(
    `unexpected argument ${quoted(operands[0])}`,
    'The reducer reads standard input: mrjoin-reduce < FILE',
  );
}
