import { distance } from 'fastest-levenshtein';
import type { Suggest } from '../rules/columns.js';

/** Returns the choice that `word` is probably a misspelling of, or undefined if none is close enough. */
export const suggest: Suggest = (word, choices) => {
  const typed = word.toLowerCase();
  const letters = (text: string): string => [...text].sort().join('');
  // Swapping two letters has an edit distance of 2, but is only one typing error, so an anagram gets 1 taken off.
  const slips = choices
    .map((choice) => choice.toLowerCase())
    .map((choice) => distance(typed, choice) - Number(letters(choice) === letters(typed)));
  const fewest = slips.reduce((least, count) => Math.min(least, count), Infinity);
  return fewest <= Math.max(1, word.length / 2.5) ? choices[slips.indexOf(fewest)] : undefined;
};
