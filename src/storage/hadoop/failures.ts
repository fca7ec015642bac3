import { asJoinError, JoinError } from '../../base/errors.js';
import { changedError } from '../local/read.js';
import { existsError } from '../refusals.js';

/** Returns the error for a failure that the adapter reports. The kinds are those of adapter/mrjoin/Failures.java. */
export function failureOf(kind: string, reason: string, file = ''): JoinError {
  if (kind === 'missing') return asJoinError({ code: 'ENOENT' }, file);
  if (kind === 'changed') return changedError(file);
  if (kind === 'exists') return existsError(file);
  const remedy =
    kind === 'denied'
      ? 'Check its permissions, or use another path.'
      : 'Check that `hadoop fs -ls` can reach it and, on a secure cluster, that you have run kinit.';
  return new JoinError('IO', reason, remedy, { file });
}
