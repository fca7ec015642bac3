import type { Scope } from '../../base/scope.js';
import { gunzipped, isGzip, readStream } from '../byte-reader.js';
import { isGlob, isHidden } from '../find-files.js';
import type { Origin } from '../source.js';
import { type Entry, Hdfs, literally, parseListing, pathOf } from './hdfs.js';

/** The files that an HDFS path, folder or glob stands for, by the rules for local ones. */
export async function findHdfsFiles(input: string, scope: Scope): Promise<Origin[]> {
  const hdfs = Hdfs.of(scope);
  const entries = parseListing(await hdfs.run(['-ls', '-R', input], { file: input }));
  return visibleFiles(input, entries).map(({ uri, size }) => ({
    name: uri,
    size,
    async open() {
      const bytes = hdfs.cat(literally(uri), { file: uri });
      return readStream(uri, isGzip(uri) ? await gunzipped(bytes) : bytes);
    },
  }));
}

/** A name that starts with `_` or `.` is read only where the input spells it out. */
export function visibleFiles(input: string, entries: Entry[]): Entry[] {
  const given = pathOf(input).split('/');
  const isVisible = ({ uri }: Entry): boolean =>
    pathOf(uri)
      .split('/')
      .every((name, depth) => !isHidden(name) || (depth < given.length && !isGlob(given[depth])));
  return entries.filter((entry) => !entry.isFolder && isVisible(entry)).sort((a, b) => (a.uri < b.uri ? -1 : 1));
}
