import { split } from 'shlex';

export interface Word {
  text: string;
  /** Whether this shell word has an opening quote that the user has not closed yet. */
  inQuotes: boolean;
}

/** This character is appended to mark the cursor, so that a line that ends in a space ends with an empty word. */
const CURSOR = '\0';

/** Splits a line that is still being typed into words, as a shell would. The last word may have an unclosed quote. */
export function wordsOf(line: string): Word[] {
  for (const closing of ['', "'", '"']) {
    try {
      const texts = split(`${line}${CURSOR}${closing}`);
      return texts.map((text) => ({
        text: text.replace(CURSOR, ''),
        inQuotes: closing !== '' && text.endsWith(CURSOR),
      }));
    } catch {
      // The command line still cannot be split with this kind of closing quote appended, so the next kind is tried.
    }
  }
  return [{ text: '', inQuotes: false }];
}
