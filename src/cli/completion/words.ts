import { split } from 'shlex';

export interface Word {
  text: string;
  /** Its quote has not been closed yet. */
  inQuotes: boolean;
}

/** Stands for the cursor, so that a line that ends in a space ends with an empty word. */
const CURSOR = '\0';

/** The words of a line that is still being typed. */
export function wordsOf(line: string): Word[] {
  for (const closing of ['', "'", '"']) {
    try {
      const texts = split(`${line}${CURSOR}${closing}`);
      return texts.map((text) => ({
        text: text.replace(CURSOR, ''),
        inQuotes: closing !== '' && text.endsWith(CURSOR),
      }));
    } catch {
      // Another quote is open.
    }
  }
  return [{ text: '', inQuotes: false }];
}
