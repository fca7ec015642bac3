// Makes one call of the library for the sweep, and prints its times, which leave out the making of its tables.
// It then writes out.csv with an empty line for each row that the call gave, for the sweep to count.
import { createReadStream, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Writable } from 'node:stream';

const [call, ...files] = process.argv.slice(2);
const { library, command, options, from = 'array', to = 'array', watched } = JSON.parse(call);
const { diff, join, selfJoin, table } = createRequire(import.meta.url)(library);

/** The sweep's CSV has no line breaks or quotes inside its cells. */
function objectsIn(file) {
  const [header, ...lines] = readFileSync(file, 'utf8').trimEnd().split('\n');
  const names = header.split(',');
  return lines.map((line) => {
    const cells = line.includes('"') ? line.split(/,(?! )/).map((cell) => cell.replaceAll('"', '')) : line.split(',');
    const row = {};
    for (let at = 0; at < names.length; at++) row[names[at]] = cells[at] || null;
    return row;
  });
}

const withTypes = (row) =>
  row.placed ? { ...row, id: Number(row.id), placed: new Date(row.placed), amount: Number(row.amount) } : row;

async function* oneByOne(rows) {
  yield* rows;
}

async function count(rows) {
  let total = 0;
  for await (const _ of rows) total++;
  return total;
}

const WAYS_IN = {
  array: objectsIn,
  typed: (file) => objectsIn(file).map(withTypes),
  iterable: (file) => oneByOne(objectsIn(file)),
  buffer: (file) => table(readFileSync(file), { name: file }),
  stream: (file) => ({ name: file, stream: createReadStream(file) }),
  file: (file) => file,
  job: (file) => join(file, file, { on: 'customer', type: 'semi' }),
};

const WAYS_OUT = {
  array: async (job) => (await job.toArray()).length,
  objects: (job) => count(job.objects()),
  cells: count,
  stream: async (job) => (await job.run()).output.rows,
};

if (to === 'stream') options.output = new Writable({ write: (_chunk, _encoding, done) => done() });
if (watched) Object.assign(options, { signal: new AbortController().signal, onProgress() {} });
const tables = files.map(WAYS_IN[from]);
const calls = {
  join: () => join(tables, options),
  'self-join': () => selfJoin(...tables, options),
  diff: () => diff(...tables, options),
};

const [start, used] = [performance.now(), process.cpuUsage()];
const rows = await WAYS_OUT[to](calls[command]());
const [seconds, { user, system }] = [(performance.now() - start) / 1000, process.cpuUsage(used)];
console.error(`work-seconds=${seconds.toFixed(6)}\nwork-cpu-seconds=${((user + system) / 1e6).toFixed(6)}`);
writeFileSync('out.csv', '\n'.repeat(1 + rows));
