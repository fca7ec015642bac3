import { JoinError } from '../../base/errors.js';

/** Says that the left table's second reading has other rows than its first. */
export const changedBetweenReadsError = (file: string): JoinError =>
  new JoinError(
    'BAD_FILE',
    'the table changed during the join, and --one-to-one has to read it twice',
    'Wait until it has been written, or join a copy of it.',
    { file },
  );
