// Options as a user would paste them into a shell.
import { quote } from 'shlex';
import { type ByteText, fromByteText } from '../../base/text.js';

/** Which table's options to name. A self-join's one table has no side. */
export type Side = 'left' | 'right' | undefined;

export const optionFor = (side: Side, name: string): string => (side ? `--${side}-${name}` : `--${name}`);

export const noHeaderOption = (side: Side): string => (side ? `--no-${side}-header` : '--no-header');

/** A list of column names as one word of a command. */
export function columnList(names: ByteText[]): string {
  const spelled = names
    .map((name) => fromByteText(name).trim())
    .map((name) => (/[,"]|^-?\d*$/.test(name) ? `"${name.replaceAll('"', '""')}"` : name));
  return quote(spelled.join(','));
}
