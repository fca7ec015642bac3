// Checks a finished run's counts for signs of trouble, such as mixed encodings or lost rows. Some fail the run, and the
// others become notes in the report.
import { JoinError } from '../base/errors.js';
import { counted } from '../base/text.js';
import type { Counts, Findings, SideCounts } from './counts.js';
import { NULL_WORDS } from './keys.js';

/** Throws if the counts show that the result would be wrong. `names` are those of the tables. */
export function checkCounts(counts: Counts, names: string[]): void {
  checkNoNullParent(counts.findings[0], names[0]);
  checkCanBeReadBack(counts);
  checkKeysHaveOneEncoding(counts, names);
  for (const [table, side] of counts.sides.entries())
    checkNoRowLost({ ...side, rows: side.rows - counts.dropped[table] }, names[table] ?? names[0]);
}

export function findingNotes({ findings }: Counts, names: string[]): string[] {
  const notes = names.flatMap((name, table) => {
    const { repeatedHeaders } = findings[table];
    return repeatedHeaders === 0
      ? []
      : [`${name}: dropped ${counted(repeatedHeaders, 'line')} that repeated the header`];
  });
  const other = findings.findIndex(({ otherBlocks }) => otherBlocks > 0);
  const utf8 = findings.findIndex(isUnicode);
  if (other < 0 || utf8 < 0) return notes;
  const mixed = `${names[other]} has text that is not UTF-8 outside its key, and ${names[utf8]} has UTF-8.`;
  return [...notes, `${mixed} For a result in one encoding, give ${encodingOption(other)}, such as windows-1252.`];
}

const isUnicode = ({ utf8Blocks, otherBlocks }: Findings): boolean => utf8Blocks > 0 && otherBlocks === 0;

const encodingOption = (table: number): string => `--${table === 0 ? 'left' : 'right'}-encoding`;

function checkKeysHaveOneEncoding({ findings }: Counts, names: string[]): void {
  const foreign = findings.findIndex(({ foreignKeys }) => foreignKeys > 0);
  const utf8 = findings.findIndex(isUnicode);
  if (foreign < 0 || utf8 < 0) return;
  throw new JoinError(
    'BAD_FILE',
    `some of its keys are not UTF-8, but ${names[utf8]} is, so the same word would not match`,
    `Give the encoding that this file was saved in, such as ${encodingOption(foreign)} windows-1252.`,
    { file: names[foreign] },
  );
}

/**
 * Refuses a self-join in which a word such as NULL is a parent but never a child. That word would become the ancestor
 * of every name.
 */
function checkNoNullParent({ nullWordChildren, nullWordParents }: Findings, file: string): void {
  const word = NULL_WORDS.find((_, index) => nullWordParents[index] > 0 && nullWordChildren[index] === 0);
  if (word === undefined) return;
  throw new JoinError(
    'BAD_FILE',
    `the parent "${word}" has no row of its own, and probably stands for no parent`,
    `Give --null ${word} to make its rows roots. If it is a name, give --null ''.`,
    { file },
  );
}

const CHOOSE_AN_ESCAPE =
  'Give --output-escape backslash to double the backslashes as MySQL does, or --output-escape quotes to quote as Excel does.';

export const escapeNotes = ({ escapes }: Counts): string[] =>
  escapes.some(({ breaks, backslashes }) => breaks > 0 && backslashes > 0)
    ? [
        `The TSV has tabs or line breaks that are written as \\t, \\n or \\r, and also other backslashes, so no --escape reads it back exactly. ${CHOOSE_AN_ESCAPE}`,
      ]
    : [];

function checkCanBeReadBack({ escapes }: Counts): void {
  if (!escapes.some(({ breaks, lookAlikes }) => breaks > 0 && lookAlikes > 0)) return;
  throw new JoinError(
    'BAD_ROW',
    'the TSV has tabs or line breaks that are written as \\t, \\n or \\r, and also cells with that very text, so it could not be read back',
    CHOOSE_AN_ESCAPE,
  );
}

/**
 * Checks that the shuffle lost and repeated no row, by comparing the number of rows read with the number that reached
 * the join.
 */
function checkNoRowLost({ rows, matched, unmatched }: SideCounts, file: string): void {
  if (rows === matched + unmatched) return;
  throw new JoinError(
    'JOB_FAILED',
    `${rows} rows were read but ${matched + unmatched} reached the join`,
    'The sort or the shuffle lost or repeated rows. Check the settings that were passed to it.',
    { file },
  );
}
