// The property tests against SQL for as long as one likes, on the strategies that start no process:
//   npm run soak -- --jobs 1000000 --seed 1
// Each seed has cases of its own, so several seeds can run side by side. A signal ends it with its counts.
import { inspect, parseArgs } from 'node:util';
import fc from 'fast-check';
import { ALL_DIALECTS, joinCases, selfJoinCases } from './cases.mjs';
import { checkJoin, checkSelfJoin, FREE_ORDER } from './check.mjs';
import { joinArguments, selfJoinArguments } from './driver.mjs';
import { expectedOfAll } from './expected.mjs';
import { ancestorsOfAll } from './expected-ancestors.mjs';
import { bytesOf, inFolder } from './files.mjs';

const BATCH_CASES = 400;
const MOST_FAILURES = 5;

const PARTITION = { strategy: 'partition' };
const GOALS = [{}, { via: true }, { distinct: true }, { depth: 1 }, { depth: 3 }, { depth: 6 }, { closure: true }];
const otherScanner = ({ tuning }) => ({ kernelBytes: tuning.kernelBytes === 0 ? 1 << 22 : 0 });

/** In free order a later table that is a stream has no known size, so threads would be started for it. */
function withoutLaterStreams(job) {
  for (const table of job.tables.slice(1)) table.kept = table.kept.replace('stream', 'file');
  return job;
}

const JOINS = {
  cases: joinCases({ dialects: ALL_DIALECTS }).map(withoutLaterStreams),
  expectedOfAll,
  argumentsOf: joinArguments,
  check: checkJoin,
  waysOf: (job) => [
    {},
    { tuning: { ...FREE_ORDER, ...otherScanner(job) } },
    // --validate may turn partitions into a sort.
    ...(job.options.validate ? [] : [{ options: PARTITION, tuning: FREE_ORDER }]),
  ],
};

const SELF_JOINS = {
  cases: selfJoinCases({ goals: GOALS, fixed: { sorted: undefined } }),
  expectedOfAll: ancestorsOfAll,
  argumentsOf: selfJoinArguments,
  check: checkSelfJoin,
  waysOf: (job) => [
    {},
    { tuning: otherScanner(job) },
    ...(job.options.distinct || job.options.depth || job.options.closure ? [] : [{ options: PARTITION }]),
  ],
};

const number = (fallback) => ({ type: 'string', default: fallback });
const { values } = parseArgs({ options: { jobs: number('1000000'), seed: number('1'), batch: number('0') } });
const counts = { jobs: 0, cases: 0, refused: 0, failed: 0 };
let isStopped = false;
const isDone = () => isStopped || counts.jobs >= Number(values.jobs) || counts.failed >= MOST_FAILURES;
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => (isStopped = true));

async function runCase(kind, job, expected, place) {
  counts.cases++;
  await inFolder(async (folder) => {
    const stored = kind.argumentsOf(job, folder);
    for (const way of kind.waysOf(job)) {
      counts.jobs++;
      try {
        if (!(await kind.check(job, expected, stored, way))) counts.refused++;
      } catch (error) {
        counts.failed++;
        const files = (job.tables ?? [job.table]).map((table) =>
          JSON.stringify(bytesOf(table).toString('latin1', 0, 500)),
        );
        const shown = inspect(
          { way, tuning: job.tuning, options: stored[1] },
          { depth: 3, breakLength: Infinity, compact: 3 },
        );
        return console.error(`FAILED at ${place}: ${error.message.slice(0, 700)}\n${shown}\n${files.join('\n')}`);
      }
    }
  });
}

function printCounts() {
  const { user, system } = process.cpuUsage();
  const rate = Math.round(counts.jobs / ((user + system) / 1e6));
  const { jobs, cases, refused, failed } = counts;
  console.log(
    `${jobs} jobs on ${cases} cases: ${failed} failed, ${refused} rightly refused; ${rate} jobs a CPU second`,
  );
}

for (let batch = Number(values.batch); !isDone(); batch++) {
  const kind = batch % 4 === 1 ? SELF_JOINS : JOINS;
  const jobs = fc.sample(kind.cases, {
    seed: 100_000 * Number(values.seed) + batch,
    numRuns: BATCH_CASES,
    unbiased: true,
  });
  for (const [at, expected] of (await kind.expectedOfAll(jobs)).entries()) {
    if (!isDone()) await runCase(kind, jobs[at], expected, `--seed ${values.seed} --batch ${batch}, case ${at}`);
  }
  printCounts();
}
process.exitCode = counts.failed > 0 ? 1 : 0;
