// Published files as they are, against counts that were made with Python's csv module and SQLite.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { describe, expect, test } from 'vitest';
import { library, watch } from '../oracle/driver.mjs';
import { sortedLines } from '../support/shell.mjs';

const { MRJOIN_DATA } = process.env;
if (!MRJOIN_DATA) console.warn('Skipped: the tests on public data, because MRJOIN_DATA does not name its folder.');

const ROUTES = 'openflights/routes.dat';
const AIRPORTS = 'openflights/airports.dat';
const FAMILY = 'royal92/child-parent.tsv';
const WEATHER = 'nycflights13/weather.csv';
const COUNTRIES = 'geonames/countryInfo.txt';
const REGIONS = 'geonames/admin1CodesASCII.txt';
const CITIES = 'china-divisions/cities.csv';
const TAXONOMY = 'iab-taxonomy/content-taxonomy-3.1.tsv';

/** The rows of an inner, a left, a right and a full join. */
const JOINS = [
  [ROUTES, AIRPORTS, { delimiter: ',', leftOn: 4 }, [67_180, 67_663, 71_667, 72_150]],
  [ROUTES, 'openflights/airlines.dat', { delimiter: ',', leftOn: 2 }, [67_184, 67_663, 72_799, 73_278]],
  [FAMILY, FAMILY, { leftOn: 'parent', rightOn: 'child' }, [4777, 5885, 6827, 7935]],
  [FAMILY, 'royal92/people.tsv', { header: true, leftOn: 2 }, [3724, 3724, 5139, 5139]],
  [WEATHER, 'nycflights13/airports.csv', { leftOn: 'origin', rightOn: 'faa' }, [26_115, 26_115, 27_570, 27_570]],
  [
    'nycflights13/airports.csv',
    AIRPORTS,
    { leftHeader: true, rightDelimiter: ',', rightOn: 5 },
    [1085, 1458, 7698, 8071],
  ],
  [WEATHER, WEATHER, { header: true, on: '1,2,3,4,5' }, [26_121, 26_121, 26_121, 26_121]],
  [COUNTRIES, REGIONS, { comment: '#' }, [3956, 3980, 3956, 3980]],
  [
    COUNTRIES,
    AIRPORTS,
    { leftOn: 'Country', rightOn: 4, rightHeader: false, rightDelimiter: ',' },
    [7548, 7581, 7698, 7731],
  ],
  [CITIES, 'china-divisions/provinces.csv', { leftOn: 'provinceCode', rightOn: 'code' }, [342, 342, 342, 342]],
  ['china-divisions/areas.csv', CITIES, { leftOn: 'cityCode', rightOn: 'code' }, [2978, 2978, 2978, 2978]],
  [TAXONOMY, TAXONOMY, { leftOn: 'Parent', rightOn: 'Unique ID' }, [667, 704, 1286, 1323]],
];

const pathOf = (file) => join(MRJOIN_DATA, file);

/** A region's key is such as `AD.06`, so its country has to be cut out first. */
const inputOf = (file) =>
  file === REGIONS ? Readable.from([readFileSync(pathOf(file), 'utf8').replace(/^(\w+)\./gm, '$1\t')]) : pathOf(file);

const selfJoin = (file, options) =>
  watch({}, (watchers) => library.selfJoin(pathOf(file), { ...options, ...watchers }));

function breadthFirst(file) {
  const parents = new Map();
  for (const line of readFileSync(pathOf(file), 'utf8').trimEnd().split('\n').slice(1)) {
    const [child, parent] = line.split('\t');
    parents.set(child, [...(parents.get(child) ?? []), parent]);
  }
  return [...parents].flatMap(([child, own]) => {
    const reached = new Map(own.map((parent) => [parent, 1]));
    for (const [name, steps] of reached) {
      for (const parent of parents.get(name) ?? []) if (!reached.has(parent)) reached.set(parent, steps + 1);
    }
    return Array.from(reached, ([name, steps]) => `${child}\t${name}\t${steps}`);
  });
}

describe.skipIf(!MRJOIN_DATA)('public data', () => {
  test.each(JOINS)('%s joins %s, to the same bytes under both strategies', async (left, right, options, counts) => {
    const run = (type, strategy) =>
      watch({}, (watchers) => library.join(inputOf(left), inputOf(right), { ...options, type, strategy, ...watchers }));
    for (const [index, type] of ['inner', 'left', 'right', 'full'].entries()) {
      const held = await run(type, 'broadcast');
      expect(held.report.output.rows, type).toBe(counts[index]);
      // A full join has every row of the other three, so they are sorted only in a run with time to spare.
      if (type !== 'full' && !(process.env.MRJOIN_RUNS > 1)) continue;
      const sorted = await run(type, 'repartition');
      expect(sorted.report).toEqual(held.report);
      expect(sorted.bytes.equals(held.bytes), type).toBe(true);
    }
  });

  describe.each(['broadcast', 'repartition'])('under %s', (strategy) => {
    test('royal92 has its grandparents', async () => {
      expect(new Set(sortedLines((await selfJoin(FAMILY, { strategy })).bytes.toString())).size).toBe(4777);
    });

    test("royal92's closure has the steps of a breadth-first search, in at most 8 rounds", async () => {
      const { bytes, report } = await selfJoin(FAMILY, { strategy, closure: true });
      const expected = breadthFirst(FAMILY).sort();
      const found = sortedLines(bytes.toString());
      expect([found.length, expected.length]).toEqual([346_429, 346_429]);
      expect(found.find((line, at) => line !== expected[at])).toBeUndefined();
      expect(report.rounds ?? 0).toBeLessThanOrEqual(8);
    });

    test.each([
      [{ distinct: true }, 342],
      [{ closure: true }, 1078],
    ])('the taxonomy with %j has %i pairs', async (goal, pairs) => {
      const { report } = await selfJoin(TAXONOMY, { ...goal, strategy, child: 'Unique ID', parent: 'Parent' });
      expect(report.output.rows).toBe(pairs);
    });
  });
});
