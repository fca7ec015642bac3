// Measures how often --fuzzy finds the true partner, on the labelled tasks of Auto-FuzzyJoin in $MRJOIN_DATA/autofj.
// Usage: MRJOIN_DATA=FOLDER npx tsx scripts/bench/fuzzy-accuracy.ts
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { bestByTfIdf, TF_IDF_PYTHON } from './peers/tf-idf';
import { isOnPath, REPOSITORY } from './run/programs';

const MIN_SCORES = [0.5, 0.6, 0.7, 0.75, 0.8, 0.9];

type Row = Record<string, string>;

/** In these tasks, `left.csv` has the reference names, and `right.csv` the other spellings that are looked up in it. */
interface Task {
  folder: string;
  references: Row[];
  /** The id of each query's true partner, by the query's id. */
  truth: Map<string, string>;
}

interface Match {
  id: string;
  partner: string;
  score: number;
}

interface Outcome {
  matches: Match[];
  truth: Task['truth'];
}

const rowsOf = (path: string): Row[] => parse(readFileSync(path), { columns: true });

function readTask(folder: string): Task {
  const truth = new Map(rowsOf(join(folder, 'gt.csv')).map((row) => [`${row.id_r}`, `${row.id_l}`]));
  return { folder, references: rowsOf(join(folder, 'left.csv')), truth };
}

/** Takes every second true partner out of the references, so that about half of the queries should match nothing. */
function halved({ folder, references, truth }: Task): Task {
  const removed = new Set([...new Set(truth.values())].filter((_, place) => place % 2 === 1));
  return {
    folder,
    references: references.filter(({ id }) => !removed.has(`${id}`)),
    truth: new Map([...truth].filter(([, partner]) => !removed.has(partner))),
  };
}

async function byMrjoin({ folder, references, truth }: Task): Promise<Outcome> {
  const options = { fuzzy: 'title', minScore: 0, select: 'left.id, right.id as partner, score' };
  const job = require(join(REPOSITORY, 'dist/index.js')).join(join(folder, 'right.csv'), references, options);
  return { matches: await job.toArray(), truth };
}

function byTfIdf({ folder, truth }: Task): Outcome {
  const print = "print(left.assign(partner=partners.map(right['id']), score=scores).to_json(orient='records'))";
  const [program, ...words] = bestByTfIdf(['right.csv', 'title'], ['left.csv', 'title'], 0, [print]).argv;
  return { matches: JSON.parse(execFileSync(program, words, { cwd: folder, stdio: 'pipe' }).toString()), truth };
}

/** Gives the share of the matches that are right, and the share of the true pairs that are found, as means over tasks. */
function shares(outcomes: Outcome[], minScore: number): [right: string, found: string] {
  const ofTasks = outcomes.map(({ matches, truth }) => {
    const taken = matches.filter(({ score }) => score >= minScore);
    const correct = taken.filter(({ id, partner }) => truth.get(id) === partner).length;
    return { right: taken.length > 0 ? correct / taken.length : 1, found: correct / truth.size };
  });
  const mean = (name: 'right' | 'found') =>
    `${((100 * ofTasks.reduce((sum, own) => sum + own[name], 0)) / ofTasks.length).toFixed(1)}%`;
  return [mean('right'), mean('found')];
}

async function main(): Promise<void> {
  const root = join(process.env.MRJOIN_DATA ?? '', 'autofj');
  if (!existsSync(root))
    throw new Error('Set MRJOIN_DATA to a folder that has the tasks of Auto-FuzzyJoin in autofj/.');
  const folders = readdirSync(root)
    .sort()
    .map((name) => join(root, name));
  const tasks = folders.filter((folder) => existsSync(join(folder, 'gt.csv'))).map(readTask);
  const [whole, half]: [Outcome[], Outcome[]] = [[], []];
  for (const task of tasks) {
    whole.push(await byMrjoin(task));
    half.push(await byMrjoin(halved(task)));
  }

  console.log(`The best match is the true one, over all ${tasks.length} tasks, the odd ones, and the even ones:`);
  const measures = { mrjoin: whole, ...(isOnPath(TF_IDF_PYTHON) && { 'TF-IDF of trigrams': tasks.map(byTfIdf) }) };
  for (const [name, outcomes] of Object.entries(measures)) {
    const parts = [outcomes, ...[0, 1].map((parity) => outcomes.filter((_, place) => place % 2 === parity))];
    console.log(`  ${name}: ${parts.map((part) => shares(part, 0)[1]).join(', ')}`);
  }
  console.log('\n| --min-score | right | found | right, with half removed | found, with half removed |');
  for (const least of MIN_SCORES)
    console.log(`| ${[least, ...shares(whole, least), ...shares(half, least)].join(' | ')} |`);
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
