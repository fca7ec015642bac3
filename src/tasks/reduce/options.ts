import { DRIVER_ONLY, parseOptions, pointTo } from '../main.js';

export const HELP = `Usage: mrjoin-reduce [OPTIONS]

Turns the sorted lines of mrjoin-map into joined rows.

Examples:
  mrjoin-map --left users.tsv --right posts.tsv | sort | mrjoin-reduce --type full
  mrjoin-map --left users.tsv --right posts.tsv | sort | mrjoin-reduce --select left.2,right.3
  mrjoin-map --self-join < family.tsv | sort | mrjoin-reduce --via

Joins:
  --type TYPE          inner (default), left, right, full, semi or anti; on Hadoop, also -D joinType=TYPE
  --null TEXT          what stands for a missing side (default NULL)
  --pad                one marker for each missing column
  --coalesce           give the key once, from whichever side has the row
  --select COLUMNS     such as left.2,right.3, or numbers of the whole result's columns
  --left-width N --right-width M
                       the tables' widths, for the three above; without them the input is read twice
  --on, --left-on, --right-on COLUMNS
                       the mapper's key columns, for --coalesce with the widths given

Self-joins:
  --via                add the parent as a last column
  --distinct           give each pair once

Other options:
  --max-row-size SIZE  as given to the mapper (default 64m)
  --job WORD           a whole job, as the mrjoin command passes it
  -h, --help

A key too large for memory spills to TMPDIR.
`;

const text = { type: 'string' } as const;
const flag = { type: 'boolean' } as const;

export function parseReduceOptions(args: string[]) {
  const options = {
    type: text,
    null: text,
    pad: flag,
    coalesce: flag,
    select: text,
    'left-width': text,
    'right-width': text,
    on: text,
    'left-on': text,
    'right-on': text,
    via: flag,
    distinct: flag,
    'max-row-size': text,
    job: text,
    help: { ...flag, short: 'h' },
  } as const;
  const elsewhere = pointTo(
    'Give it to mrjoin-map.',
    '--left --right --side --self-join --child --parent --trim --ignore-case --numeric --match-nulls',
  );
  return parseOptions('mrjoin-reduce', { args, options }, { ...DRIVER_ONLY, ...elsewhere }).values;
}

export type ReduceOptions = ReturnType<typeof parseReduceOptions>;
