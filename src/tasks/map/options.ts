import { type PipeOptions, parseArguments } from '../../options/command-line.js';

const HELP = `Turns tab-separated rows into "key TAB tag TAB row" lines, for sort and mrjoin-reduce. \
Say which table each row belongs to with --left and --right, with --side, or with --left-width and --right-width.`;

const EXAMPLES = `
  mrjoin-map --left users.tsv --right posts.tsv --on 1 | sort | mrjoin-reduce
  cat users.tsv posts.tsv | mrjoin-map --left-width 2 --right-width 3 |
    sort | mrjoin-reduce --type left
  mrjoin-map --self-join < family.tsv | sort | mrjoin-reduce`;

export type MapOptions = PipeOptions<'map'>;

export function parseMapOptions(args: string[]) {
  const { values, operands } = parseArguments('map', args, { operands: '[files...]', about: HELP, examples: EXAMPLES });
  return { values: values as MapOptions, positionals: operands };
}
