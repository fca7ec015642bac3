// The errors for tables that --tree refuses. If an error has a `repeat`, the driver reads the table again to add line
// numbers.
import { JoinError } from '../../base/errors.js';
import { type ByteText, counted, quoted } from '../../base/text.js';
import type { Reading } from '../../formats/format.js';
import { type KeyRules, readableKey } from '../../rules/keys.js';

/**
 * The longest path that --tree writes. The total size of a chain's paths grows with the square of its length, so a
 * limit as high as that for rows could fill a disk.
 */
const MOST_PATH_BYTES = 1 << 20;

export const mostPathBytes = ({ maxRowBytes }: Reading): number => Math.min(maxRowBytes, MOST_PATH_BYTES);

export const shownName = (key: ByteText, rules: KeyRules): string => quoted(readableKey(key, rules));

export const twoParentsError = (key: ByteText, { rules }: Reading): JoinError =>
  new JoinError(
    'REPEATED_KEY',
    `${shownName(key, rules)} has more than one parent, so the table is not a tree`,
    'Correct its rows. --closure gives the ancestors of names that have several parents.',
    { repeat: { table: 0, key } },
  );

export const cycleError = (key: ByteText, { rules }: Reading): JoinError =>
  new JoinError(
    'BAD_ROW',
    `${shownName(key, rules)} is its own ancestor, so the table is not a tree`,
    "Leave a root's parent empty. --closure counts the members of all cycles.",
    { repeat: { table: 0, key } },
  );

export const longPathError = (key: ByteText, steps: number, job: Reading): JoinError =>
  new JoinError(
    'BAD_ROW',
    `the path of ${shownName(key, job.rules)} has ${counted(steps + 1, 'name')} or more, and is longer than ${counted(mostPathBytes(job), 'byte')}`,
    'Give --drop path, as the other columns cost no more for a deep tree.',
  );
