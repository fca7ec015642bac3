import { readdirSync, readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { bytesOf, join } from '../support/library.mjs';

const FOLDER = `${process.env.MRJOIN_DATA}/csv-spectrum`;

test.for(['broadcast', 'repartition'])('csv-spectrum keeps its cells under %s', async (strategy, { skip }) => {
  skip(!process.env.MRJOIN_DATA, 'MRJOIN_DATA does not name the folder of public data');
  // This one differs from its own JSON.
  const names = readdirSync(`${FOLDER}/csvs`).filter((name) => name !== 'location_coordinates.csv');
  expect(names).toHaveLength(11);
  for (const name of names) {
    const records = JSON.parse(readFileSync(`${FOLDER}/json/${name.replace(/csv$/, 'json')}`, 'utf8'));
    const path = `${FOLDER}/csvs/${name}`;
    const [header, ...rows] = parse(await bytesOf((output) => join(path, path, { header: true, strategy, output })));
    const columns = Object.keys(records[0]);
    expect(header, name).toEqual([...columns, ...columns.map((column) => `${column}_right`)]);
    expect(rows, name).toEqual(records.map(Object.values).map((cells) => [...cells, ...cells]));
  }
});
