// The errors for a repeated key, under --validate and --update.
import { JoinError } from '../base/errors.js';
import { type ByteText, quoted } from '../base/text.js';
import { sideName } from './join-types.js';
import { type KeyRules, readableKey } from './keys.js';

const KEEP_ONE = 'Keep one row of each key with --right-keep first, last, min:COLUMN or max:COLUMN';
const PAIR_IN_TURN = "To pair a key's left and right rows off in turn, give --one-to-one in place of --validate.";

export const repeatedKeyError = (table: number, file: string, key: ByteText, rules: KeyRules): JoinError =>
  new JoinError(
    'REPEATED_KEY',
    `the ${sideName(table)} table repeats the key ${quoted(readableKey(key, rules))}, and --validate says it must not`,
    `${table === 0 ? 'Remove the repeated rows' : KEEP_ONE}, add a column to the key, or mark this side "m".\n  ${PAIR_IN_TURN}`,
    { file, repeat: { table, key } },
  );

/** Rewords a `repeatedKeyError` for --update, which needs the right table's keys to be unique. */
export const repeatedUpdateError = ({ code, file, repeat }: JoinError, key: ByteText, rules: KeyRules): JoinError =>
  new JoinError(
    code,
    `the right table repeats the key ${quoted(readableKey(key, rules))}, so --update cannot tell which row to apply`,
    `${KEEP_ONE}, or add a column to the key.`,
    { file, repeat },
  );
