// Writes the terminal report's lines about a fuzzy join. The HTML and JSON reports have more examples of each kind.
import { counted, figure, quoted } from '../base/text.js';
import type { Report } from '../library/index.js';
import { type FuzzyPair, scoreRange } from '../rules/fuzzy/fuzzy-tally.js';

const EXAMPLES_SHOWN = 3;

const pairText = ({ left, right, score }: FuzzyPair): string =>
  `${score.toFixed(3)}  ${quoted(left)} ~ ${quoted(right)}`;

const listed = (heading: string, examples: string[]): string[] =>
  examples.length > 0 ? [heading, ...examples.slice(0, EXAMPLES_SHOWN).map((line) => `  ${line}`)] : [];

export function fuzzyLines({ fuzzy }: Report): string[] {
  if (!fuzzy) return [];
  const { minScore, scores, weakest, bestNotTaken, closeSeconds, closest, missingKey } = fuzzy;
  const spread = scores.map((range) => `${scoreRange(range)} (${figure(range.matches)})`);
  const seconds = closest.map(
    (pair) => `${pairText(pair)}, or ${quoted(pair.second)} at ${pair.secondScore.toFixed(3)}`,
  );
  return [
    ...(missingKey > 0 ? [`${counted(missingKey, 'left row')} had a key that no right row with a text has`] : []),
    ...(scores.length > 0 ? [`scores: ${spread.join(', ')}`] : []),
    ...listed('weakest matches:', weakest.map(pairText)),
    ...listed(`best pairs below --min-score ${minScore}:`, bestNotTaken.map(pairText)),
    ...listed(`${counted(closeSeconds, 'matched row')} had a close second:`, seconds),
    ...(scores.length > 0 && closeSeconds === 0 ? ['no match had a close second'] : []),
  ];
}
