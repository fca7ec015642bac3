/** A string with one character for each byte, so that any encoding passes through it untouched. */
export type ByteText = string;

export const toByteText = (text: string): ByteText => Buffer.from(text).toString('latin1');

export const fromByteText = (bytes: ByteText): string => Buffer.from(bytes, 'latin1').toString();

/** Escapes control characters, so that those from a file never reach a terminal. The message's own line breaks stay. */
export const printable = (text: string): string =>
  text.replace(
    /[\0-\t\v-\x1f\x7f-\x9f\u200b-\u200f\u202a-\u202e\u2066-\u2069]/g,
    (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

const LONGEST_SHOWN = 60;

/** Puts a value in quotes for a message, and shortens it if it is long. */
export const quoted = (text: string): string =>
  JSON.stringify(text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}…` : text);

export const shown = (bytes: ByteText): string => quoted(fromByteText(bytes));

/**
 * Writes a count with commas between thousands. `toLocaleString` takes longer to load than a small join takes to run.
 */
export const figure = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ',');

const MOST_TABLES_LISTED = 20;
const FIRST_TABLES_LISTED = 4;

/**
 * Joins one item for each table, such as its name, with the text `between`. Of very many, only the first few are
 * listed.
 */
export function forEachTable(items: string[], between: string): string {
  if (items.length <= MOST_TABLES_LISTED) return items.join(between);
  return `${items.slice(0, FIRST_TABLES_LISTED).join(between)} and ${items.length - FIRST_TABLES_LISTED} more tables`;
}

export const counted = (count: number, noun: string): string => `${figure(count)} ${noun}${count === 1 ? '' : 's'}`;
