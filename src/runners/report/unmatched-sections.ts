// The sections of the report's page on the rows that found no match, and on why they found none.
import { counted, figure, quoted } from '../../base/text.js';
import { NULL_WORDS } from '../../rules/keys.js';
import type { Report, SampleRows, SideReport } from '../../rules/report.js';
import { tablesToShow } from '../../rules/tables-to-show.js';
import {
  listOf,
  literal,
  type Phrase,
  type ReportBlock,
  type SectionOf,
  say,
  section,
  type Tone,
  text,
} from './blocks.js';
import { isLookup } from './join-summary.js';

const MOST_COLUMNS = 24;

/** For each option that makes more keys match, the words for the difference between keys that it ignores. */
const DIFFERENCES: Record<string, string> = {
  '--trim': 'spaces or invisible characters',
  '--ignore-case': 'capital letters',
  '--numeric': 'how a number is written',
  '--ignore-accents': 'accents',
  '--ignore-punctuation': 'punctuation',
  '--compare time': 'how a time is written',
  '--time-zone UTC': 'whether a time has a zone',
};

export const nearMissSection: SectionOf = ({ nearMisses, nearMissesSampled, tables, suggestedKey }) => {
  const misses = nearMisses.map(({ options, keys, example, reason }) => {
    const subject = `${nearMissesSampled ? 'At least ' : ''}${counted(keys, 'key')} would match, but for`;
    const differences = listOf(options.map((option) => DIFFERENCES[option] ?? option));
    const pair = listOf(example.map((key) => literal(quoted(key))));
    const fix = literal(options.join(' '));
    return text(
      say`${subject} ${differences}, as in ${pair}${reason ? `, of which ${reason}` : ''}. The option ${fix} matches such keys.`,
      'accent',
    );
  });
  const nullWords = new Set(tables.flatMap(({ unmatchedKeys }) => unmatchedKeys?.top.map(({ key }) => key) ?? []));
  const nulls = NULL_WORDS.filter((word) => nullWords.has(word)).map((word) =>
    text(
      say`The key ${literal(word)} was taken as text. If it stands for a missing value, give the option ${literal(`--null ${word}`)}.`,
      'accent',
    ),
  );
  return section('What might be fixed', [
    suggestedKey !== undefined &&
      text(
        say`The tables may have been joined on the wrong columns. Their first rows suggest ${literal(suggestedKey)}.`,
        'accent',
      ),
    ...misses,
    ...nulls,
  ]);
};

export const unmatchedSection: SectionOf = (step, names) => {
  const { tables, ordered, condition } = step;
  // Only the left table's unmatched rows are shown for a fuzzy, an as-of or a range join without --one-to-one, where
  // most right rows are not meant to be used. The same goes for a join of very many tables.
  const sides =
    ((ordered ?? step.fuzzy) && !step.oneToOne) || tablesToShow(tables).length < tables.length
      ? [0]
      : [...tables.keys()];
  const blocks = sides.flatMap((side) => {
    const table = tables[side];
    if (table.unmatched === 0) return [];
    const other = tables.length > 2 ? 'another table' : names[1 - side];
    const outcome = isLookup(step, side) ? `${table.unmatched === 1 ? 'was' : 'were'} not used` : 'found no match';
    const opening = `${counted(table.unmatched, 'row')} of ${names[side]} ${outcome}`;
    const reasons = reasonsOf(step, side, other);
    const why: Phrase =
      reasons.length === 1
        ? [`, as ${table.unmatched === 1 ? 'it has' : 'each has'} ${reasons[0][1]}`]
        : say`: ${listOf(reasons.map(([rows, reason]) => `${figure(rows)} ${rows === 1 ? 'has' : 'have'} ${reason}`))}`;
    return [
      { kind: 'subject', text: say`${opening}${why}.` } as const,
      keysBlock(table, names[side], isLookup(step, side) ? 'neutral' : 'warning'),
      table.sampleRows &&
        sampleBlock(
          table.sampleRows,
          condition,
          `${table.sampleRows.rows.length < table.unmatched ? 'Some of the' : 'The'} unmatched rows of ${names[side]}`,
        ),
    ];
  });
  return section('What did not match, and why', blocks);
};

const LACKED = { backward: 'at or before', forward: 'at or after', nearest: 'near' };

/**
 * Counts a table's unmatched rows by the reason that they have no match. Most reasons are known only for the left
 * table.
 */
function reasonsOf({ tables, ordered, fuzzy, oneToOne }: Report, side: number, other: string): [number, string][] {
  const { unmatched, nullKeys } = tables[side];
  const isLeft = side === 0;
  const {
    missingKey = 0,
    noCandidate = 0,
    beyondWithin = 0,
    within,
    direction = 'nearest',
  } = (isLeft && ordered?.asOf) || {};
  const value = ordered?.values === 'time' ? 'time' : 'value';
  const lackedKey = `a key that is not in ${other}`;
  const known: [number, string][] = [
    [missingKey + ((isLeft && fuzzy?.missingKey) || 0), lackedKey],
    [noCandidate - missingKey, `no row of ${other} ${LACKED[direction]} the ${value}`],
    [beyondWithin, `no row of ${other} within ${within}`],
    [(isLeft && oneToOne?.partnersTaken) || 0, 'only matches that other rows took'],
    [ordered?.nullValues[isLeft ? 'left' : 'right'] ?? 0, `no ${value} to compare`],
    [nullKeys, fuzzy ? 'an empty text or key' : 'an empty key'],
  ];
  const rest = known.reduce((left, [rows]) => left - rows, unmatched);
  const restHave =
    oneToOne && !isLeft
      ? `no match in ${other} that was still free`
      : ordered
        ? `no fitting row in ${other}`
        : fuzzy
          ? `no text in ${other} that is alike enough`
          : lackedKey;
  const reasons: [number, string][] = [[rest, restHave], ...known];
  return reasons.filter(([rows]) => rows > 0);
}

function keysBlock(
  { unmatchedKeys, unmatched, sampleRows }: SideReport,
  name: string,
  tone: Tone,
): ReportBlock | undefined {
  if (!unmatchedKeys) return undefined;
  const { top, exact, keys = 0 } = unmatchedKeys;
  if (top.length === 0)
    return exact ? undefined : text('These rows have very many different keys, and none stands out.');
  // The chart is left out if every key has just one unmatched row, as the sample rows then say as much.
  if (exact && top[0].rows === 1 && sampleRows) return undefined;
  const among = exact ? `the top ${top.length} of ${figure(keys)} keys` : 'estimated, as there are very many keys';
  return {
    kind: 'bars',
    title: `Unmatched rows of ${name} by key${exact && keys === top.length ? '' : ` (${among})`}`,
    heads: ['Key', 'Rows'],
    items: top.map(({ key, rows }) => ({ label: key, count: rows })),
    tone,
    whole: unmatched,
    isEstimate: !exact,
    hasLiterals: true,
  };
}

/**
 * Makes the table of sample rows. The columns that the join condition names come first, so that they can be seen
 * without scrolling.
 */
function sampleBlock({ columns, rows }: SampleRows, condition: string, title: string): ReportBlock {
  const words = ` ${condition} `.replace(/[(),]/g, ' ');
  const isKey = (column: number): boolean =>
    ['.', ' '].some((before) => words.includes(`${before}${columns[column]} `));
  const keys = [...columns.keys()].filter(isKey);
  const order = [...keys, ...[...columns.keys()].filter((column) => !isKey(column))].slice(0, MOST_COLUMNS);
  const shown = rows.map((cells) => order.map((column) => cells[column]));
  return {
    kind: 'table',
    title: order.length < columns.length ? `${title} (${order.length} of ${figure(columns.length)} columns)` : title,
    columns: order.map((column) => columns[column]),
    rows: shown.sort((a, b) => a.join('\t').localeCompare(b.join('\t'), 'en', { numeric: true })),
    keyColumns: keys.length,
  };
}
