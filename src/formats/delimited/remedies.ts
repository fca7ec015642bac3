// Writes options for the remedies in error messages, in the form that a user can paste into a shell.
import { quote } from 'shlex';
import { type ByteText, fromByteText } from '../../base/text.js';

/** The table whose options a message should name. A self-join's only table has no side. */
export type Side = 'left' | 'right' | undefined;

export const optionFor = (side: Side, name: string): string => (side ? `--${side}-${name}` : `--${name}`);

export const noHeaderOption = (side: Side): string => (side ? `--no-${side}-header` : '--no-header');

/** Writes a list of column names as one shell argument. */
export function columnList(names: ByteText[]): string {
  const spelled = names
    .map((name) => fromByteText(name).trim())
    .map((name) => (/[,"]|^-?\d*$/.test(name) ? `"${name.replaceAll('"', '""')}"` : name));
  return quote(spelled.join(','));
}
