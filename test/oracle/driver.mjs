// Runs jobs through the built library, and watches which way they go.
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { Writable } from 'node:stream';
import { DIST } from '../support/shell.mjs';
import { store } from './files.mjs';

export const library = createRequire(import.meta.url)(join(DIST, 'index.js'));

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
  const onProgress = ({ phase }) => phases.add(phase.replace(/\/.*/, (path) => basename(path, '.gz')));
  process.on('worker', countThread);
  try {
    const report = await withTuning(tuning, () => start({ output, onProgress }).run());
    return { bytes: Buffer.concat(chunks), report, phases, threads };
  } finally {
    process.off('worker', countThread);
  }
}

/** Stores a random join's tables, and gives the arguments of `join` for it. */
export function joinArguments({ tables, options, byName }, folder, kept) {
  const inputs = [];
  for (const [index, table] of tables.entries()) {
    inputs.push(index > 0 && table === tables[0] ? inputs[0] : store(table, folder, `table${index}`, kept));
  }
  const own = {
    ...options,
    on: tables.map(({ key, names }) => key.map((column) => (byName ? names[column] : column + 1)).join(',')),
    leftDelimiter: tables[0].delimiter,
    rightDelimiter: tables[1].delimiter,
    leftHeader: Boolean(tables[0].names),
    rightHeader: Boolean(tables[1].names),
    unmatchedLeft: options.unmatchedLeft && join(folder, options.unmatchedLeft),
    unmatchedRight: options.unmatchedRight && join(folder, options.unmatchedRight),
  };
  return [inputs, own];
}
