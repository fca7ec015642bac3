import { usageError } from '../base/errors.js';
import { isName, parseColumns } from '../rules/columns.js';
import type { Ancestry } from '../rules/job.js';
import { commonSpec, readOptions } from './common-spec.js';
import type { SelfJoinOptions } from './options.js';
import { type Settings, wholeNumber } from './settings.js';
import type { SelfJoinSpec } from './spec.js';
import { checkEdgeColumns, checkViaAlone } from './values.js';

const MOST_DEPTH = 100_000;

export function selfJoinSpec(options: SelfJoinOptions, settings: Settings): SelfJoinSpec {
  const key = [
    ...parseColumns(String(options.child ?? 1), '--child'),
    ...parseColumns(String(options.parent ?? 2), '--parent'),
  ];
  checkEdgeColumns(key);
  const ancestry = ancestryOf(options);
  if (settings.strategy === 'partition' && ancestry.goal !== 'grandparents') {
    throw usageError(
      '--strategy partition cannot merge routes, as --distinct, --depth and --closure do',
      'Leave it out. Beyond memory they use repartition.',
    );
  }
  const table = readOptions(options, key, options.header || key.some(isName), settings);
  const names = options.closure
    ? ['child', 'ancestor', 'steps']
    : ['child', options.depth === undefined ? 'grandparent' : 'ancestor', ...(options.via ? ['parent'] : [])];
  return {
    ...commonSpec(options),
    kind: 'self-join',
    ancestry,
    names,
    picksColumns: (options.child ?? options.parent) !== undefined,
    tables: [
      {
        ...table,
        edges: true,
        keyIsGiven: (options.child ?? options.parent) !== undefined,
        encoding: options.encoding,
      },
    ],
  };
}

function ancestryOf(options: SelfJoinOptions): Ancestry {
  const { via = false, distinct, depth, closure } = options;
  checkViaAlone(options);
  if (closure && depth !== undefined)
    throw usageError('--depth and --closure ask for different results', 'Choose one of them.');
  if (via && (closure || depth !== undefined)) {
    throw usageError('--via names the one parent on a route, but --depth and --closure merge routes', 'Leave it out.');
  }
  if (closure) return { goal: 'closure' };
  if (depth !== undefined) return { goal: 'depth', steps: wholeNumber(depth, '--depth', 1, MOST_DEPTH) };
  return distinct ? { goal: 'depth', steps: 2 } : { goal: 'grandparents', via };
}
