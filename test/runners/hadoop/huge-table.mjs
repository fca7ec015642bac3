// Runs the real driver on a table of any size, which exists only in the fake's listings, and measures what it does.
// The tests count its requests with this, and scripts/bench/scale.mjs takes its time and memory.
import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import { nameOfFile } from './fake/huge-names.mjs';

const FAKE = fileURLToPath(new URL('fake', import.meta.url));
const MRJOIN = fileURLToPath(new URL('../../../dist/mrjoin', import.meta.url));

/** The kinds of table, each with the options that it adds to a lookup. */
export const HUGE_TABLES = {
  CSV: { ending: 'csv' },
  'CSV, shuffled': { ending: 'csv', options: ['--strategy', 'repartition'] },
  'CSV, --union-by-name': { ending: 'csv', options: ['--union-by-name'] },
  'gzipped CSV': { ending: 'csv.gz' },
  Parquet: { ending: 'parquet' },
  'Parquet in partitions, filtered': { ending: 'parquet', folderPrefix: 'day=', options: ['--where', 'amount > 5'] },
  'Delta Lake': { ending: 'parquet', folderPrefix: 'day=', hasLog: true },
};

const numbered = (count, line) => Array.from({ length: count }, (_, number) => `${line(number)}\n`).join('');

const ROWS = `id,amount\n${numbered(5000, (number) => `k${number},${number % 10}`)}`;

let parquet;

async function templateOf(ending, cwd) {
  if (ending !== 'parquet') return ending === 'csv' ? ROWS : gzipSync(ROWS);
  writeFileSync(join(cwd, 'rows.csv'), ROWS);
  const args = ['join', 'rows.csv', 'rows.csv', '--on', 'id', '--type', 'semi', '--infer-types', '-o', 'rows.parquet'];
  parquet ??= promisify(execFile)(MRJOIN, args, { cwd }).then(() => readFileSync(join(cwd, 'rows.parquet')));
  return parquet;
}

/** Writes a Delta Lake log with one commit for each folder. */
function writeLog(folder, table) {
  mkdirSync(folder);
  const types = Object.entries({ id: 'string', amount: 'long', day: 'string' });
  const fields = types.map(([name, type]) => ({ name, type, nullable: true, metadata: {} }));
  const metaData = { schemaString: JSON.stringify({ type: 'struct', fields }), partitionColumns: ['day'] };
  const commit = (version, text) => writeFileSync(join(folder, `${String(version).padStart(20, '0')}.json`), text);
  commit(0, `${JSON.stringify({ protocol: { minReaderVersion: 1 } })}\n${JSON.stringify({ metaData })}\n`);
  for (let first = 0, version = 1; first < table.files; first += table.filesPerFolder, version++) {
    const add = (at) => {
      const path = nameOfFile(table, first + at);
      const partitionValues = { day: /=(\d+)/.exec(path)[1] };
      return JSON.stringify({ add: { path, partitionValues, size: table.bytes, dataChange: true } });
    };
    commit(version, numbered(Math.min(table.filesPerFolder, table.files - first), add));
  }
}

/** Joins a table of this kind, of so many `files` of so many `bytes` each, to a small one, and writes the result to HDFS. */
export async function joinHugeTable(kind, sizes, moreOptions = []) {
  const { options = [], hasLog, ...layout } = HUGE_TABLES[kind];
  const table = { folderPrefix: 'batch-', filesPerFolder: 1000, template: '/template', ...layout, ...sizes };
  const top = mkdtempSync(join(tmpdir(), 'huge-'));
  const hdfs = join(top, 'hdfs');
  try {
    mkdirSync(join(hdfs, 'huge'), { recursive: true });
    writeFileSync(join(hdfs, 'template'), await templateOf(table.ending, top));
    writeFileSync(join(hdfs, 'names.csv'), `id,name\n${numbered(100, (number) => `k${number},n${number}`)}`);
    if (hasLog) writeLog(join(hdfs, 'huge/_delta_log'), table);
    const env = {
      PATH: [FAKE, dirname(process.execPath), process.env.PATH].join(delimiter),
      FAKE_HDFS: hdfs,
      FAKE_HUGE: JSON.stringify(table),
      HADOOP_STREAMING_JAR: join(FAKE, 'hadoop'),
      NODE_OPTIONS: `${process.env.NODE_OPTIONS ?? ''} --require ${JSON.stringify(join(FAKE, 'usage.cjs'))}`,
      TMPDIR: top,
    };
    const args = [
      'join',
      'hdfs:///huge',
      'hdfs:///names.csv',
      '--on',
      'id',
      '-o',
      'hdfs:///out',
      '--node',
      process.execPath,
    ];
    const { code, stdout, stderr } = await promisify(execFile)(MRJOIN, [...args, ...options, ...moreOptions], {
      env,
    }).catch((error) => error);
    return { status: code ?? 0, stdout, stderr, ...measured(hdfs) };
  } finally {
    rmSync(top, { recursive: true });
  }
}

function measured(hdfs) {
  const log = readFileSync(`${hdfs}.log`, 'utf8').trim().split('\n').map(JSON.parse);
  const of = (verb) => log.filter((entry) => entry.verb === verb);
  const largest = (verb, member) => Math.max(0, ...of(verb).map((entry) => entry[member]));
  const reads = of('read');
  const bytesOf = (some) => some.reduce((total, { bytes }) => total + bytes, 0);
  return {
    ...JSON.parse(readFileSync(`${hdfs}.usage`)),
    requests: log.filter(({ path, verb }) => path && verb !== 'task read').length,
    bytesRead: bytesOf(reads),
    tableBytesRead: bytesOf(reads.filter(({ path }) => /\/huge\/[^_]/.test(path))),
    jobs: of('job').length,
    mappers: largest('job', 'mappers'),
    specBytes: largest('sizes', 'spec'),
    configurationBytes: largest('sizes', 'configuration'),
    splitListBytes: largest('sizes', 'splitList'),
  };
}
