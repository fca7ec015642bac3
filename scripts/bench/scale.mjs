// `npm run bench:scale`: what the driver takes to plan and finish a Hadoop job of 10 TB in a million files, and in a tenth
// of those files. The table exists only in the listings of the tests' fake `hadoop`. See docs/hadoop.md.
import { Command } from 'commander';
import { HUGE_TABLES, joinHugeTable } from '../../test/runners/hadoop/huge-table.mjs';

const TABLE_BYTES = 10e12;
/** Ten times the files may cost this many times the processor time or the memory. */
const MOST_GROWTH = 12;

const { files, only } = new Command('npm run bench:scale --')
  .option('--files <n>', 'the files of the larger listing', Number, 1_000_000)
  .option('--only <kind...>', `kinds of table: ${Object.keys(HUGE_TABLES).join('; ')}`)
  .parse()
  .opts();

const figure = (number) => Math.round(number).toLocaleString('en-US');
const megabytes = (bytes) => `${bytes < 1e7 ? (bytes / 1e6).toFixed(1) : figure(bytes / 1e6)} MB`;

const COLUMNS = {
  'processor time': ({ seconds }) => `${seconds.toFixed(1)} s`,
  'peak memory': ({ peakBytes }) => megabytes(peakBytes),
  requests: ({ requests }) => figure(requests),
  'bytes read': ({ bytesRead }) => megabytes(bytesRead),
  jobs: ({ jobs }) => jobs,
  mappers: ({ mappers }) => figure(mappers),
  spec: ({ specBytes }) => `${figure(specBytes / 1000)} KB`,
  'list of splits': ({ splitListBytes }) => megabytes(splitListBytes),
};

const printRow = (cells) => console.log(`| ${cells.join(' | ')} |`);

printRow(['table', 'files', ...Object.keys(COLUMNS)]);
console.log(`|---|${'---:|'.repeat(Object.keys(COLUMNS).length + 1)}`);
for (const kind of only ?? Object.keys(HUGE_TABLES)) {
  const runs = [];
  for (const count of [Math.ceil(files / 10), files]) {
    const run = await joinHugeTable(kind, { files: count, bytes: Math.ceil(TABLE_BYTES / count) });
    if (run.status !== 0) throw new Error(`${kind}: ${run.stderr}`);
    printRow([kind, figure(count), ...Object.values(COLUMNS).map((cell) => cell(run))]);
    runs.push(run);
  }
  for (const measure of ['seconds', 'peakBytes']) {
    if (runs[1][measure] <= MOST_GROWTH * runs[0][measure]) continue;
    console.error(`${kind}: ${measure} grew faster than the number of files`);
    process.exitCode = 1;
  }
}
