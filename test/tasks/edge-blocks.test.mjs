// Grandparents through the block shuffle, with no cluster: records are sorted whole, as Hadoop sorts them.
import { expect, test } from 'vitest';
import { viewOf } from '../../src/base/bytes';
import { Rows } from '../../src/base/rows';
import { tuningFrom } from '../../src/base/tuning';
import { INNER } from '../../src/formats/format';
import { CELLS } from '../../src/formats/spelling';
import { Tally } from '../../src/rules/tally';
import { EdgeJoiner } from '../../src/tasks/blocks/edge-joiner';
import { EdgeWriter } from '../../src/tasks/blocks/edge-writer';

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

function rowsOf(edges) {
  const rows = new Rows();
  let text = '';
  for (const row of edges.map((edge) => edge.join('\t'))) {
    rows.add(text.length, text.length + row.length, text.length + row.length, text.length + 2 * row.length);
    text += row + row.toLowerCase();
  }
  rows.view = viewOf(Buffer.from(text));
  return rows;
}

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

test.each([
  [1 << 20, true],
  [1 << 20, false],
  [4000, true],
  [300, false],
  [1, false],
])('in %i bytes, with the kernel %s, a reducer gives every route and count', (memory, kernel) => {
  const tuning = { ...tuningFrom(), spillBytes: memory, windowBytes: 256 };
  const ancestry = { goal: 'grandparents', via: true };
  const job = { kind: 'self-join', ancestry, tables: [{ fields: [] }], outputs: [INNER], spelling: CELLS, tuning };
  const shuffle = { partitions: 3, probe: 0, memory };
  const records = [EDGES.slice(0, 200), EDGES.slice(200)].flatMap((edges, mapper) => {
    const writer = new EdgeWriter(shuffle, mapper, kernel, new Tally(job));
    expect([...writer.emit(0, rowsOf(edges))]).toEqual([]);
    return Array.from(writer.finish(), ({ bytes }) => Buffer.from([...bytes, 10]));
  });
  const input = Buffer.concat(records.sort(Buffer.compare));
  let at = 0;
  const read = (into) => {
    const count = input.copy(into, 0, at);
    at += count;
    return count;
  };
  const joiner = new EdgeJoiner(job, shuffle, kernel);
  const text = Array.from(joiner.take(read), ({ bytes }) => Buffer.from(bytes).toString()).join('');
  expect(text.split('\n').slice(0, -1).sort()).toEqual(expectedRoutes());
  expect(joiner.tally.counts).toMatchObject({
    written: expectedRoutes().length,
    graph: { names: 184, edges: 185, roots: 1, parentsWithNoRow: 1 },
    sides: [
      { matched: 305, unmatched: 1 },
      { matched: 66, unmatched: 240 },
    ],
  });
});
