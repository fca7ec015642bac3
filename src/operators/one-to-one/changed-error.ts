import { JoinError } from '../../base/errors.js';

/** Makes the error for a left table whose rows changed between the two scans that --one-to-one makes of it. */
export const changedBetweenReadsError = (file: string): JoinError =>
  new JoinError(
    'BAD_FILE',
    'the table changed during the join, and --one-to-one has to read it twice',
    'Wait until it has been written, or join a copy of it.',
    { file },
  );
