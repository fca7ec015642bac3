// Decides whether an input of a mapper that a user runs directly belongs to the left or the right table. It never
// guesses.
import picomatch from 'picomatch';
import { JoinError, usageError } from '../../base/errors.js';

export const WAYS_TO_TELL =
  'Give one of: --left FILE --right FILE; --side left or --side right; --left-width N --right-width M; --self-join.';

const SCHEME = /^\w+:(\/\/[^/]*)?(?=\/)/;
const segmentsOf = (path: string): string[] =>
  path
    .replace(SCHEME, '')
    .split('/')
    .filter((name) => !/^\.?$/.test(name));
const hostOf = (path: string): string => SCHEME.exec(path)?.[1]?.replace(/^\/\/|:\d+$/g, '') ?? '';

/**
 * Says whether a pattern matches a file or a folder above it, in whole segments of the path. An absolute pattern has to
 * match from the root.
 */
export function fitsPath(pattern: string, uri: string): boolean {
  if (hostOf(pattern) && hostOf(uri) && hostOf(pattern) !== hostOf(uri)) return false;
  const path = segmentsOf(uri);
  const wanted = segmentsOf(pattern).join('/');
  if (wanted === '') return false;
  // Parentheses and bars are escaped, because picomatch would give them their meaning in a regular expression.
  const glob = wanted.replace(/\\?([()|])/g, '\\$1');
  const isMatch = picomatch(glob, { dot: true, nonegate: true, noextglob: true });
  const lastStart = pattern.replace(SCHEME, '').startsWith('/') ? 0 : path.length - 1;
  for (let start = 0; start <= lastStart; start++) {
    for (let end = start + 1; end <= path.length; end++) if (isMatch(path.slice(start, end).join('/'))) return true;
  }
  return false;
}

export function sideOfPath(patterns: string[][], uri: string): number {
  const sides = [0, 1].filter((side) => patterns[side].some((pattern) => fitsPath(pattern, uri)));
  if (sides.length === 1) return sides[0];
  const [left, right] = patterns.map((names) => names.join(', ') || 'not given');
  throw new JoinError(
    'BAD_FILE',
    sides.length === 0
      ? `this input fits neither --left (${left}) nor --right (${right}), so its side can't be told`
      : `this input fits both --left (${left}) and --right (${right}), so its side can't be told`,
    sides.length === 0
      ? 'Name its file or folder, or a glob for it, after --left or --right.'
      : 'Give longer paths, that fit one side each. To join a file with itself, use mrjoin join.',
    { file: uri },
  );
}

export function checkWidths(widths: number[]): number[] {
  if (widths[0] !== widths[1]) return widths;
  throw usageError("--left-width and --right-width are equal, so a row's side can't be told", WAYS_TO_TELL);
}
