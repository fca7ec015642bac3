// The table of all options. Each option is defined once, in the file of its subject under table/. The parsers, --help,
// Tab completion, and the library's types and checks are all made from this table.
import type { OptionDefinition } from './table/definition.js';
import { DIFF_OPTIONS } from './table/diff.js';
import { FILTER_OPTIONS } from './table/filters.js';
import { INPUT_OPTIONS } from './table/input.js';
import { JOIN_OPTIONS } from './table/join.js';
import { KEY_OPTIONS } from './table/keys.js';
import { MATCHING_OPTIONS } from './table/matching.js';
import { OUTPUT_OPTIONS } from './table/output.js';
import { PIPE_OPTIONS } from './table/pipe.js';
import { RUNNING_OPTIONS } from './table/running.js';
import { SELF_JOIN_OPTIONS } from './table/self-join.js';

export { type Destination, GROUPS, type Group, type OptionDefinition, type Program } from './table/definition.js';
export { ESCAPES } from './table/input.js';
export { COMPARISONS } from './table/keys.js';
export { DEFAULT_MIN_SCORE, DIRECTIONS } from './table/matching.js';
export { CARDINALITIES, OUTPUT_ESCAPES } from './table/output.js';
export { RUNNERS, STRATEGIES } from './table/running.js';

/**
 * Each key is an option's long flag without its dashes. The library's name for the option is that key in camel case.
 */
export const OPTIONS = {
  ...PIPE_OPTIONS,
  ...JOIN_OPTIONS,
  ...DIFF_OPTIONS,
  ...SELF_JOIN_OPTIONS,
  ...FILTER_OPTIONS,
  ...MATCHING_OPTIONS,
  ...KEY_OPTIONS,
  ...INPUT_OPTIONS,
  ...OUTPUT_OPTIONS,
  ...RUNNING_OPTIONS,
} as const satisfies Record<string, OptionDefinition>;
