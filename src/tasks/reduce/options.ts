import { usageError } from '../../base/errors.js';
import { quoted } from '../../base/text.js';
import { type PipeOptions, parseArguments } from '../../options/command-line.js';

const HELP = 'Reads the sorted lines of mrjoin-map from standard input, and writes the joined rows.';

const EXAMPLES = `
  mrjoin-map --left a.tsv --right b.tsv | sort | mrjoin-reduce --type full
  mrjoin-map --left a.tsv --right b.tsv | sort | mrjoin-reduce --select l.2,r.3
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
