// Runs jobs through the built library, and watches which way they go.
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { Writable } from 'node:stream';
import { store } from './files.mjs';

export const library = createRequire(import.meta.url)('../../dist/index.js');

export async function withTuning(tuning, work) {
  process.env.MRJOIN_TUNING = JSON.stringify(tuning);
  try {
    return await work();
  } finally {
    delete process.env.MRJOIN_TUNING;
  }
}

/** `start` makes a job from the options that watch it. `phases` are those of its progress, without folders. */
export async function watch(tuning, start) {
  const chunks = [];
  const phases = new Set();
  let threads = 0;
  const countThread = () => threads++;
  const output = new Writable({ write: (chunk, _, done) => done(null, chunks.push(Buffer.from(chunk))) });
  const onProgress = ({ phase }) => phases.add(phase.replace(/\/.*/, (path) => basename(path).replace(/\..*/, '')));
  process.on('worker', countThread);
  try {
    const report = await withTuning(tuning, () => start({ output, onProgress }).run());
    return { bytes: Buffer.concat(chunks), report, phases, threads };
  } finally {
    process.off('worker', countThread);
  }
}

/** The options that say how a table is read, in their form for one side. */
function readingOf({ dialect, header, names }, side) {
  const options = {
    delimiter: dialect.delimiter,
    ...dialect.options,
    header,
    names: header ? undefined : names?.join(),
  };
  return Object.fromEntries(
    Object.entries(options).map(([name, value]) => [side + name[0].toUpperCase() + name.slice(1), value]),
  );
}

/** Stores a random join's tables, and gives the arguments of `join` for it. */
export function joinArguments({ tables, options, byName }, folder, kept) {
  const inputs = [];
  for (const [index, table] of tables.entries()) {
    inputs.push(index > 0 && table === tables[0] ? inputs[0] : store(table, folder, `table${index}`, kept));
  }
  const on = tables.map(({ key, names }) => key.map((column) => (byName ? names[column] : column + 1)).join(','));
  const own = {
    ...options,
    ...(tables.length === 2 ? { leftOn: on[0], rightOn: on[1] } : { on }),
    ...readingOf(tables[0], 'left'),
    ...readingOf(tables[1], 'right'),
    unmatchedLeft: options.unmatchedLeft && join(folder, options.unmatchedLeft),
    unmatchedRight: options.unmatchedRight && join(folder, options.unmatchedRight),
  };
  return [inputs, own];
}

export function selfJoinArguments({ table, options }, folder) {
  const [child, parent] = table.key.map((column) => table.names?.[column] ?? column + 1);
  const { dialect, header } = table;
  return [
    store(table, folder, 'edges'),
    { ...options, child, parent, header, delimiter: dialect.delimiter, ...dialect.options },
  ];
}
