// Suggests an --escape style for a file whose rows parse only if backslashes are escapes. Both MySQL's and Spark's
// styles write \" inside quotes, so the file's other backslashes decide between them.
import type { ByteText } from '../../base/text.js';
import type { RowFault } from '../blocks.js';
import { type Grammar, quotingOf } from './dialect.js';

/** The grammar of Spark's text files, which are quoted as CSV is, whatever their separator. */
export const SPARK = { backslash: 'in quotes', quoting: 'csv' } as const satisfies Partial<Grammar>;

export const mayBeSparks = (grammar: Grammar): boolean => quotingOf(grammar) !== 'none' && grammar.delimiter !== ' ';

export interface Repairs {
  /** Whether the rows parse correctly under --escape backslash, and whether they do under --escape spark. */
  byBackslash: boolean;
  bySpark: boolean;
}

/** Makes the error that suggests an --escape style. `text` is the rows' text, and `option` sets this table's style. */
export function escapeFault(
  text: ByteText,
  { byBackslash, bySpark }: Repairs,
  option = '--escape',
): RowFault & { style: string } {
  const others = text.replace(/\\["\\]/g, '');
  // MySQL escapes no letter but the N of a null, and Spark escapes nothing but quotes and backslashes.
  const isSparks = bySpark && text.includes('\\"') && (!byBackslash || !/\\(?:N\b|[\n\r])/.test(others));
  const isMysqls = !isSparks || (byBackslash && !others.includes('\\'));
  const styles = [
    ...(isMysqls ? [{ style: 'backslash', writers: 'MySQL and Postgres' }] : []),
    ...(isSparks ? [{ style: 'spark', writers: 'Spark' }] : []),
  ];
  return {
    style: styles[0].style,
    reason: `a backslash in this row seems to escape ${isMysqls ? 'a separator, a quote or a line break' : 'a quote'}`,
    remedy:
      `Give ${styles.map(({ style, writers }) => `${option} ${style} for the files of ${writers}`).join(', or ')}. ` +
      `If backslashes are just characters, give ${option} none.`,
  };
}
