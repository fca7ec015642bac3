import { type PipeOptions, parseArguments } from '../../options/command-line.js';

export const HELP = `Turns tab-separated rows into "key TAB tag TAB row" lines, for sort and mrjoin-reduce.

Tell it the rows' sides in one of four ways: by path, by --side, by width, or with --self-join.`;

const EXAMPLES = `
  mrjoin-map --left users.tsv --right posts.tsv --on 1 | sort | mrjoin-reduce --type left
  cat users.tsv posts.tsv | mrjoin-map --left-width 2 --right-width 3 | sort | mrjoin-reduce
  { mrjoin-map --side left < users.tsv; mrjoin-map --side right < posts.tsv; } | sort | mrjoin-reduce
  mrjoin-map --left users.tsv --right posts.tsv --on 'lower(#1)' --right-where "#3 like 'g%'" | sort | mrjoin-reduce
  mrjoin-map --self-join < family.tsv | sort | mrjoin-reduce`;

export type MapOptions = PipeOptions<'map'>;

export function parseMapOptions(args: string[]) {
  const { values, operands } = parseArguments('map', args, { operands: '[files...]', about: HELP, examples: EXAMPLES });
  return { values: values as MapOptions, positionals: operands };
}
