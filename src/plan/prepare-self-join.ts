import { usageError } from '../base/errors.js';
import type { TableWishes } from '../formats/delimited/sniff.js';
import type { SelfJoinOptions } from '../options/options.js';
import { type Settings, wholeNumber } from '../options/settings.js';
import { checkEdgeColumns, checkViaAlone } from '../options/values.js';
import { isName, parseColumns } from '../rules/columns.js';
import type { Ancestry, SelfJoinJob } from '../rules/job.js';
import type { TableInput } from './inputs.js';
import {
  delimiterFor,
  keyRules,
  type Prepared,
  settle,
  tableOf,
  tableWishes,
  wantsExamples,
  withSizes,
} from './prepared.js';

const MOST_DEPTH = 100_000;

export interface SelfJoinSpec {
  ancestry: Ancestry;
  wishes: TableWishes;
}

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
  const wishes = tableWishes(options, key, options.header || key.some(isName), settings);
  return { ancestry, wishes: { ...wishes, edges: true } };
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

export async function prepareSelfJoin(
  { ancestry, wishes }: SelfJoinSpec,
  input: TableInput,
  options: SelfJoinOptions,
  settings: Settings,
): Promise<Prepared<SelfJoinJob>> {
  const { maxRowBytes, tuning } = settings;
  const settled = await settle(input, wishes);
  checkEdgeColumns(settled.key);
  const table = { ...tableOf(settled, options), keep: settled.key };
  // With spaces between names, a third word is more likely part of a name than a column.
  if (table.dialect.delimiter === ' ' && (options.child ?? options.parent) === undefined) table.width ??= 2;
  const header = options.closure
    ? ['child', 'ancestor', 'steps']
    : ['child', options.depth === undefined ? 'grandparent' : 'ancestor', ...(options.via ? ['parent'] : [])];
  return {
    job: {
      kind: 'self-join',
      ancestry,
      tables: [table],
      rules: keyRules(options, [settled]),
      maxRowBytes,
      tuning,
      formats: [delimiterFor(options.output, settled, options.outputFormat)],
      diagnose: wantsExamples(options),
    },
    tables: [withSizes(input, settled)],
    headers: [wishes.header ? header : undefined],
    notes: settled.notes,
  };
}
