// Checks the options of a self-join, and makes its `SelfJoinSpec`.
import { usageError } from '../base/errors.js';
import { isName, parseColumns } from '../rules/columns.js';
import type { Ancestry } from '../rules/rounds.js';
import { withHeaderImplied } from './chain-spec.js';
import { commonSpec } from './common-spec.js';
import { keyColumnOf } from './expressions.js';
import type { SelfJoinOptions } from './options.js';
import { checkOrderedOptions } from './ordered-spec.js';
import { namesOwnColumn, selfJoinResult } from './self-join-result.js';
import type { Settings } from './settings.js';
import type { SelfJoinSpec } from './spec.js';
import { tableSpec } from './table-spec.js';
import { checkEdgeColumns, checkViaAlone, wholeNumber } from './values.js';

const MOST_DEPTH = 100_000;

export function selfJoinSpec(options: SelfJoinOptions, settings: Settings): SelfJoinSpec {
  const items = [
    ...parseColumns(String(options.child ?? 1), '--child'),
    ...parseColumns(String(options.parent ?? 2), '--parent'),
  ];
  checkEdgeColumns(items);
  const key = items.map(keyColumnOf);
  const result = selfJoinResult(options);
  const ancestry = ancestryOf(options);
  if (options.header === false && key.some(isName)) {
    throw usageError('--child or --parent is a name, but the table has no header', 'Give column numbers.');
  }
  checkOrderedOptions(options, [], false);
  const picksColumns = (options.child ?? options.parent) !== undefined;
  const table = tableSpec(
    { values: options, flag: (name) => `--${name}` },
    { key, keyIsGiven: picksColumns, trim: options.trim },
    settings,
  );
  return {
    ...commonSpec(options),
    ...result,
    kind: 'self-join',
    ancestry,
    items,
    names: namesOf(options),
    picksColumns,
    tables: [
      {
        ...(namesOwnColumn(result) ? withHeaderImplied(table) : table),
        edges: true,
        parentIsGiven: options.parent !== undefined,
      },
    ],
  };
}

/**
 * Returns the result's column names. The column of --multiply is left out, as its name comes from the table's header.
 */
function namesOf({ components, closure, multiply, depth, via }: SelfJoinOptions): string[] {
  if (components) return ['name', 'component'];
  if (closure) return ['child', 'ancestor', ...(multiply === undefined ? ['steps'] : [])];
  return ['child', depth === undefined ? 'grandparent' : 'ancestor', ...(via ? ['parent'] : [])];
}

function ancestryOf(options: SelfJoinOptions): Ancestry {
  const { via = false, distinct, depth, closure } = options;
  checkViaAlone(options);
  if (via && (closure || depth !== undefined)) {
    throw usageError(
      '--via shows the parent between a child and a grandparent, so it does not work with --depth or --closure',
      'Leave --via out.',
    );
  }
  if (options.tree) return { goal: 'tree' };
  if (options.components) return { goal: 'components' };
  if (closure) return options.multiply === undefined ? { goal: 'closure' } : { goal: 'closure', multiplies: true };
  if (depth !== undefined) return { goal: 'depth', steps: wholeNumber(depth, '--depth', 1, MOST_DEPTH) };
  return distinct ? { goal: 'depth', steps: 2 } : { goal: 'grandparents', via };
}
