// Tables in JSON Lines, in a workbook, and compressed.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { runSql } from '../check/sql';
import { REPOSITORY } from '../run/programs';
import { Random } from './random';
import { csvPosts, csvTable, MILLION, scaled, type Table } from './tables';
import { title } from './text';
import { writeLines } from './write-lines';

const ACTIONS = ['view', 'click', 'share', 'purchase'];

/** The key is a string, as it is in the CSV lookup, so that no peer has to convert it. */
export const events: Table = {
  file: 'events.jsonl',
  format: 'jsonl',
  columns: ['user_id', 'event_id', 'time', 'action', 'amount', 'mobile', 'title'],
  types: ['text', 'integer', 'text', 'text', 'float', 'boolean', 'text'],
  hasHeader: true,
  write: (path, scale) => writeLines(path, eventLines(scale)),
};

function* eventLines(scale: number): Generator<string> {
  const random = new Random(8);
  const titles = Array.from({ length: 2 ** 16 }, (_, at) => (at % 20 === 0 ? `"${title(random)}"` : title(random)));
  for (let id = 1; id <= scaled(5 * MILLION, scale); id++) {
    yield JSON.stringify({
      user_id: String(1 + random.below(scaled(1.1 * MILLION, scale))),
      event_id: id,
      time: new Date(Date.UTC(2024, 0, 1) + 997 * id).toISOString(),
      action: random.pick(ACTIONS),
      amount: random.below(4) === 0 ? null : random.below(100_000) / 100,
      mobile: random.below(2) === 0,
      title: random.pick(titles),
    });
  }
}

export function compressed(plain: Table, ending: 'gz' | 'zst'): Table {
  const write: Table['write'] = (path, scale) => {
    plain.write(`${path}.csv`, scale);
    const options = `FORMAT csv, COMPRESSION ${ending === 'gz' ? 'gzip' : 'zstd'}`;
    runSql(`COPY (FROM read_csv('${path}.csv', header=true, all_varchar=true)) TO '${path}' (${options})`);
    rmSync(`${path}.csv`);
  };
  return { ...plain, file: `${plain.file}.${ending}`, plain, write };
}

export function* sheetRows(scale: number): Generator<string[]> {
  const random = new Random(9);
  for (let id = 1; id <= scaled(MILLION, scale); id++) {
    yield [String(1 + random.below(scaled(MILLION, scale))), String(id), title(random)];
  }
}

export const sheetAsCsv = csvTable('sheet.csv', csvPosts.columns, function* (scale) {
  for (const cells of sheetRows(scale)) yield cells.join();
});

/** Nearly as many rows as a sheet holds. */
export const sheet: Table = {
  ...sheetAsCsv,
  file: 'sheet.xlsx',
  plain: sheetAsCsv,
  write(path, scale) {
    const csv = `${path}.csv`;
    sheetAsCsv.write(csv, scale);
    const copy = ['join', csv, csv, '--on', 'post_id', '--type', 'semi', '--output-format', 'xlsx', '-o', path, '-q'];
    execFileSync(join(REPOSITORY, 'dist/mrjoin'), copy);
    rmSync(csv);
  },
};
