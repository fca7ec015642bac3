// Grandparents through the shuffle, with no cluster.
import { expect, test } from 'vitest';
import { edgeOperator } from '../../src/operators/graph/edge-operator';
import { routeOperator } from '../../src/operators/graph/route-operator';
import { roundOf } from '../../src/rules/rounds';
import { jobByHand } from '../../src/tasks/map/job-by-hand';
import { asInput, mapSplits, reduceInput } from './shuffle.mjs';

const upTo = (count) => Array.from({ length: count }, (_, n) => n);

// A name with many children and several parents, a much repeated edge in two spellings, a root, and ordinary names.
const EDGES = [
  ...upTo(150).map((n) => [`c${n % 120}`, n % 7 ? 'hub' : 'HUB']),
  ...upTo(6).map((n) => ['hub', `p${n % 4}`]),
  ...upTo(90).map((n) => [n === 50 ? 'Same' : 'same', 'hub']),
  ...upTo(60).map((n) => [`p${n}`, `p${n + 1}`]),
  ...upTo(40).map(() => ['hub', '']),
  ['root', ''],
  ['', 'nobody'],
];

function expectedRoutes() {
  const distinct = new Map();
  for (const edge of EDGES.filter(([child, parent]) => child && parent)) {
    const key = edge.join('\t').toLowerCase();
    distinct.set(
      key,
      (distinct.get(key) ?? edge).map((name, at) => [name, edge[at]].sort()[0]),
    );
  }
  const edges = [...distinct.values()];
  const above = (name) => edges.filter(([child]) => child.toLowerCase() === name.toLowerCase());
  return edges.flatMap(([child, parent]) => above(parent).map(([, top]) => `${child}\t${top}\t${parent}`)).sort();
}

const JOB = await jobByHand({ 'self-join': true, 'ignore-case': true });
const blockOf = (edges) => ({ table: 0, bytes: Buffer.from(edges.map((edge) => `${edge.join('\t')}\n`).join('')) });

test.each(
  [1 << 20, 4000, 300, 1].flatMap((memory) => [
    [memory, 'edges'],
    [memory, 'routes'],
  ]),
)('in %i bytes, a reducer of %s gives every route and count', (memory, name) => {
  const operator = name === 'edges' ? edgeOperator : routeOperator;
  const job = { ...JOB, tuning: { ...JOB.tuning, spillBytes: memory, windowBytes: 256 } };
  const plan = { job, method: { operator: name, round: roundOf(job.ancestry, 1) }, partitions: 3, memory };
  const { records } = mapSplits(operator, plan, [[blockOf(EDGES.slice(0, 200))], [blockOf(EDGES.slice(200))]]);
  const channels = [[]];
  const { counts } = reduceInput(operator, plan, asInput(records), channels);
  expect(String(Buffer.concat(channels[0])).split('\n').slice(0, -1).sort()).toEqual(expectedRoutes());
  expect(counts).toMatchObject({
    written: expectedRoutes().length,
    graph: { names: 184, edges: 185, roots: 1, parentsWithNoRow: 1 },
    sides: [
      { matched: 305, unmatched: 1 },
      { matched: 66, unmatched: 240 },
    ],
  });
});

test('edges reach the last of 10,000 partitions', () => {
  const plan = { job: JOB, method: { operator: 'edges' }, partitions: 10_000, memory: 1 << 20 };
  const edges = upTo(60_000).map((n) => [`a${n}`, `b${n}`]);
  const { records } = mapSplits(edgeOperator, plan, [[blockOf(edges)]], { runBytes: 1 << 23 });
  expect(new Set(records.map((record) => record.toString('hex', 0, 5))).size).toBe(10_000);
});
