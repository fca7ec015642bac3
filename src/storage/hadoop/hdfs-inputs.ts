import { isGlob, isHidden } from '../names.js';
import { type Entry, pathOf } from './hdfs.js';

/** A name that starts with `_` or `.` is read only where the input spells it out. */
export function visibleFiles(input: string, entries: Entry[]): Entry[] {
  const given = pathOf(input).split('/');
  const isVisible = ({ uri }: Entry): boolean =>
    pathOf(uri)
      .split('/')
      .every((name, depth) => !isHidden(name) || (depth < given.length && !isGlob(given[depth])));
  return entries.filter((entry) => !entry.isFolder && isVisible(entry)).sort((a, b) => (a.uri < b.uri ? -1 : 1));
}
