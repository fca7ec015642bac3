// The options that tell the mapper and the reducer which table a row belongs to.
import { COUNT, choice, FLAG, text } from '../value-types.js';
import { type Definitions, PIPE } from './definition.js';

const MAPPER_SIDE = { group: 'Sides', programs: ['map'] } as const;

export const PIPE_OPTIONS = {
  left: {
    ...MAPPER_SIDE,
    value: text('path'),
    repeats: 'list',
    help: "the left table: a file, folder or glob; in a Hadoop task, the part of the input's path that marks left rows",
    brief: { map: 'the left table: a file, folder or glob' },
  },
  right: {
    ...MAPPER_SIDE,
    value: text('path'),
    repeats: 'list',
    help: 'the right table, given in the same way as --left',
    brief: { map: 'the right table' },
  },
  side: {
    ...MAPPER_SIDE,
    value: choice('side', ['left', 'right']),
    help: 'left or right: the table that all input rows belong to',
    brief: { map: 'left or right: the table of all input rows' },
  },
  width: {
    group: 'Sides',
    programs: PIPE,
    sides: { programs: PIPE, only: true },
    value: COUNT,
    help: 'rows with this many cells belong to the SIDE table',
    helpIn: {
      reduce:
        "the SIDE table's number of columns; unless both widths are given, --select, --pad and --coalesce read the input twice",
    },
    brief: { map: 'rows with this many cells are SIDE rows' },
  },
  'self-join': {
    ...MAPPER_SIDE,
    value: FLAG,
    help: 'read rows of "child parent", to pair each child with its grandparents',
    brief: { map: 'read rows of "child parent", to find grandparents' },
  },
} as const satisfies Definitions;
