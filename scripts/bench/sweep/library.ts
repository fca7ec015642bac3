// The sweep's entries as calls of the library, which call-library.mjs makes and times.
import { join } from 'node:path';
import { quote, split } from 'shlex';
import { parseCommandLine } from '../../../src/cli/commands';
import { type Entry, PLAIN } from './entry';

/** The files that call-library.mjs can turn into objects. */
const LOADABLE = /^(orders|new-orders|customers|edges|currencies|messy-keys|null-keys|\w+-by-\w+)\.csv$/;
/** These options say how to read or write text, which objects are not. */
const FOR_TEXT = /--(left-|right-|no-left-)?(format|skip|comment|output|null)\b/;

/** How the tables get into a call, and how the rows come out of it. call-library.mjs has a function for each word. */
type Ways = { from?: string; to?: string; watched?: true };

function called(entry: Entry, bin: string, ways: Ways = {}): Entry {
  const { command, inputs, options } = parseCommandLine(split(entry.command).slice(1));
  const call = { library: join(bin, 'index.js'), command, options: { ...options, output: undefined }, ...ways };
  const words = ['node', join(__dirname, 'call-library.mjs'), JSON.stringify(call)];
  return { ...entry, command: `${words.map(quote).join(' ')} ${inputs.join(' ')}`, peer: undefined, reason: undefined };
}

function takesObjects({ command, output }: Entry): boolean {
  if (!/^mrjoin (join|self-join|diff) /.test(command) || output !== 'out.csv' || FOR_TEXT.test(command)) return false;
  const { inputs, options } = parseCommandLine(split(command).slice(1));
  return inputs.every((file) => LOADABLE.test(file)) && options.with === undefined;
}

/** The library's own ways in and out, beside the plain join's arrays. */
export const LIBRARY_ENTRIES: Record<string, Ways> = {
  'async iterables in': { from: 'iterable' },
  'typed objects in': { from: 'typed' },
  'Buffers in': { from: 'buffer' },
  'streams in': { from: 'stream' },
  'files in': { from: 'file' },
  'another job in': { from: 'job' },
  'objects() out': { to: 'objects' },
  'arrays of strings out': { to: 'cells' },
  'a Writable out': { to: 'stream' },
  'files in, a Writable out': { from: 'file', to: 'stream' },
  '--signal --on-progress': { watched: true },
};

/** Gives the plain join, and then every entry that makes sense for objects. */
export function inLibrary(entries: Entry[], bin: string): Entry[] {
  return [
    called(PLAIN, bin),
    ...Object.entries(LIBRARY_ENTRIES).map(([label, ways]) => called({ ...PLAIN, label }, bin, ways)),
    ...entries.filter(takesObjects).map((entry) => called(entry, bin)),
  ];
}
