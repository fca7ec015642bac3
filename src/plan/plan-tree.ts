// Lists the stages that run --tree on Hadoop, or when its names do not fit in memory. `operators/tree/rounds.ts` says
// what each round does.
import { INNER } from '../formats/format.js';
import type { Job, JobTable, TreeJob } from '../operators/job.js';
import { hasPaths, type TreeRound } from '../operators/tree/tree.js';
import type { Placed, StageMaker } from './stage-maker.js';
import type { ExchangeStage, RelationName, StageOfStep } from './stages.js';

type PlacedJob = Placed<Job> & { output: RelationName };

const LINES: JobTable = { format: INNER, key: [], nullMarker: '', fields: [] };

export function treeRounds(job: TreeJob, output: RelationName, maker: StageMaker): StageOfStep[] {
  const reach = (own: TreeJob, written: RelationName) => maker.withinReach(maker.placed(own), [0], written);
  const { isSorted, rows } = job.tree;
  const { uploads, ...nodes } = reach(job, 'routes');
  const lines: PlacedJob = { job: { ...nodes.job, tables: [LINES] }, inputs: ['routes'], output: 'routes' };
  const round = (placed: PlacedJob, own: TreeRound): ExchangeStage => ({
    ...maker.exchange(placed, { operator: 'tree', ...own }),
    repeats: own.step === 'jump',
  });
  // Under --sorted, the pointer-jumping rounds of --tree run twice. The text of each name's path from the root has to
  // be built only the second time.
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
