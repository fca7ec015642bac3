import { DRIVER_ONLY, parseOptions, pointTo } from '../main.js';

export const HELP = `Usage: mrjoin-map SIDES [KEY OPTIONS] [FILE...]

Turns tab-separated rows into "key TAB tag TAB row" lines, for sort and mrjoin-reduce.

Examples:
  mrjoin-map --left users.tsv --right posts.tsv | sort | mrjoin-reduce --type left
  cat users.tsv posts.tsv | mrjoin-map --left-width 2 --right-width 3 | sort | mrjoin-reduce
  { mrjoin-map --side left < users.tsv; mrjoin-map --side right < posts.tsv; } | sort | mrjoin-reduce
  mrjoin-map --self-join < family.tsv | sort | mrjoin-reduce

Sides (one way of the four):
  --left PATH --right PATH    files, folders or globs to read; in a Hadoop task, which input is which
  --side left|right           every row is of this side
  --left-width N --right-width M
                              a row's number of cells tells its side
  --self-join                 rows are "child parent" edges

Key options:
  --on COLUMNS                key columns of both sides, from 1, such as 2 or 1,3 (default 1)
  --left-on COLUMNS, --right-on COLUMNS
  --child N, --parent N       the columns of a self-join (default 1 and 2)
  --trim                      ignore spaces around a key
  --ignore-case               ignore letter case
  --numeric                   7, 007 and 7.0 are equal
  --null TEXT                 the null marker, beside an empty cell and \\N (default NULL)
  --match-nulls               null keys are equal

Other options:
  --max-row-size SIZE         refuse longer rows (default 64m)
  --job WORD                  a whole job, as the mrjoin command passes it
  -h, --help
`;

const text = { type: 'string' } as const;
const flag = { type: 'boolean' } as const;
const paths = { type: 'string', multiple: true } as const;

export function parseMapOptions(args: string[]) {
  const options = {
    left: paths,
    right: paths,
    side: text,
    'left-width': text,
    'right-width': text,
    'self-join': flag,
    on: text,
    'left-on': text,
    'right-on': text,
    child: text,
    parent: text,
    trim: flag,
    'ignore-case': flag,
    numeric: flag,
    null: text,
    'match-nulls': flag,
    'max-row-size': text,
    job: text,
    help: { ...flag, short: 'h' },
  } as const;
  const elsewhere = pointTo('Give it to mrjoin-reduce.', '--type --select --pad --coalesce --via --distinct');
  return parseOptions('mrjoin-map', { args, options, allowPositionals: true }, { ...DRIVER_ONLY, ...elsewhere });
}

export type MapOptions = ReturnType<typeof parseMapOptions>['values'];
