// The sections of the report's page on a fuzzy join: how alike the matches were, and which of them a person should
// check.
import { sum } from '../../base/sum.js';
import { counted } from '../../base/text.js';
import { type FuzzyPair, scoreRange } from '../../rules/fuzzy/fuzzy-tally.js';
import { literal, type ReportBlock, type ReportCell, type SectionOf, say, section, text } from './blocks.js';

export const scoresSection: SectionOf = ({ fuzzy }) => {
  if (!fuzzy?.scores.length) return undefined;
  const items = fuzzy.scores.map((range) => ({ label: scoreRange(range), count: range.matches }));
  return section('How alike the matches were', [
    text(
      `Each pair of texts has a score from 0 to 1. A score of 1 means that they differ at most in capital letters, accents, punctuation or spaces. A match needed at least ${fuzzy.minScore}.`,
    ),
    {
      kind: 'bars',
      title: 'Matches by score',
      heads: ['Score', 'Matches'],
      items,
      tone: 'accent',
      whole: sum(items.map(({ count }) => count)),
    },
  ]);
};

const cellsOf = ({ left, right, score }: FuzzyPair): ReportCell[] => [left, right, score.toFixed(3)];

export const doubtsSection: SectionOf = ({ fuzzy }, [left, right]) => {
  if (!fuzzy) return undefined;
  const { weakest, closest, closeSeconds, bestNotTaken, minScore } = fuzzy;
  const table = (title: string, columns: string[], rows: ReportCell[][]): ReportBlock => ({
    kind: 'table',
    title,
    columns: [`In ${left}`, ...columns],
    rows,
    keyColumns: 1,
  });
  const option = literal('--min-score');
  return section('Matches to check', [
    weakest.length > 0 &&
      text(say`These matches are the most likely to be wrong. If many of them are, give a higher ${option}.`),
    weakest.length > 0 && table('The weakest matches', [`Matched in ${right}`, 'Score'], weakest.map(cellsOf)),
    closeSeconds > 0 &&
      text(`For ${counted(closeSeconds, 'matched row')}, a second row of ${right} scored about as well as the first.`),
    closeSeconds > 0 &&
      table(
        'The closest calls',
        [`Matched in ${right}, and the second choice`, 'Score'],
        closest.flatMap((pair) => [cellsOf(pair), ['', `or ${pair.second}`, pair.secondScore.toFixed(3)]]),
      ),
    bestNotTaken.length > 0 &&
      text(
        say`These pairs fell short of ${String(minScore)}. If most of them belong together, give a lower ${option}.`,
      ),
    bestNotTaken.length > 0 &&
      table('The best pairs that were not matched', [`Most alike in ${right}`, 'Score'], bestNotTaken.map(cellsOf)),
  ]);
};
