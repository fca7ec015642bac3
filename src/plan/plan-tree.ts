// The stages that run --tree beyond memory and on Hadoop. `operators/tree/rounds.ts` says what each round does.
import { INNER } from '../formats/format.js';
import type { Method } from '../operators/exchange/exchange.js';
import type { Job, Table, TreeJob } from '../operators/job.js';
import { hasPaths, type TreeRound } from '../operators/tree/tree.js';
import type { ExchangeStage, Inputs, RelationName, StageOfStep } from './stages.js';

interface Placed {
  job: Job;
  inputs: Inputs;
  output: RelationName;
}

interface Planner {
  /** Places a job whose one table is the user's. On Hadoop it may need an upload. */
  reach(job: TreeJob, output: RelationName): Placed & { uploads: StageOfStep[] };
  exchange(placed: Placed, method: Method): ExchangeStage;
}

const LINES: Table = { format: INNER, key: [], nullMarker: '', fields: [] };

export function treeRounds(job: TreeJob, output: RelationName, { reach, exchange }: Planner): StageOfStep[] {
  const { isSorted, rows } = job.tree;
  const { uploads, ...nodes } = reach(job, 'routes');
  const lines: Placed = { job: { ...nodes.job, tables: [LINES] }, inputs: ['routes'], output: 'routes' };
  const round = (placed: Placed, own: TreeRound): ExchangeStage => ({
    ...exchange(placed, { operator: 'tree', ...own }),
    repeats: own.step === 'jump',
  });
  // The jumps are made twice for a sorted tree, and only the last ones need to build paths.
  const buildsPaths = hasPaths(job.tree);
  const first = { buildsPaths: buildsPaths && !isSorted };
  const ranking: TreeRound[] = [{ step: 'weigh' }, { step: 'rank', buildsPaths }, { step: 'jump', buildsPaths }];

  const { uploads: again, ...last } = reach({ ...job, tables: [rows] }, output);
  const uploaded = again.length > 0 ? 'table 2' : null;
  const joined = { ...last.job, tables: [last.job.tables[0], LINES] };
  return [
    ...uploads,
    round(nodes, { step: 'link', ...first }),
    round(lines, { step: 'jump', rollsUp: true, ...first }),
    ...(isSorted ? ranking.map((own) => round(lines, own)) : []),
    ...again.map((upload) => ({ ...upload, output: 'table 2' as const })),
    round({ job: joined, inputs: [uploaded, 'routes'], output }, { step: 'join' }),
  ];
}
