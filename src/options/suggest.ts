import { distance } from 'fastest-levenshtein';
import type { Suggest } from '../rules/columns.js';

export const suggest: Suggest = (word, choices) => {
  const typed = word.toLowerCase();
  const letters = (text: string): string => [...text].sort().join('');
  // Two letters the wrong way round are one slip, but two edits.
  const slips = choices
    .map((choice) => choice.toLowerCase())
    .map((choice) => distance(typed, choice) - Number(letters(choice) === letters(typed)));
  const fewest = slips.reduce((least, count) => Math.min(least, count), Infinity);
  return fewest <= Math.max(1, word.length / 2.5) ? choices[slips.indexOf(fewest)] : undefined;
};
