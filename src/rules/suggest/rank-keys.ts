// Ranks the keys on which two sampled tables may join. Every pair of columns is first screened by a few lookups, with
// all the options that loosen a key. If no pair is convincing, keys of several columns and parts of cells are tried
// too. The best candidates then get the fewest options that they need, and are measured in full under just those.
import { REMEDIES, type Remedy } from '../near-misses.js';
import { agreement, isCounter } from './chance.js';
import type { ColumnSample } from './column-sample.js';
import { longerKeys, pairsOfParts } from './composite-keys.js';
import { KeyColumn, keepTimesOfOneSpelling, partsOf, type SampledColumn, type SampledTable } from './key-column.js';
import { impliedBy, neededOptions } from './needed-options.js';
import { bothSides, overlapOf, type Pair } from './overlap.js';
import { type Candidate, scoreOf } from './score.js';
import { unseenKey } from './unseen-keys.js';

export interface RankedKey {
  columns: Pair<SampledColumn[]>;
  remedies: Remedy[];
  /** For each table, the share of its rows with a key that have a partner. It is absent if the samples cannot tell. */
  matched?: Pair<number>;
  isUnique: Pair<boolean>;
  /** How likely this is the right key, as a score from 0 to 1. */
  score: number;
}

/** The lowest score at which a key is suggested. Below it, the overlap is as likely to be an accident. */
const LEAST_SCORE = 0.15;
/** A key that scores below this is marked as weak, since it matches few rows or may be an accident. */
export const WEAK_SCORE = 0.35;
/** Once a key has this score, the search for keys of several columns or parts of cells is skipped. */
const CONVINCING_SCORE = 0.75;
/** A key is not listed if the best key scores more than this many times as high. */
const MOST_DISTANCE = 3;
const MOST_KEYS = 10;
const SCREENING_LOOKUPS = 2_000_000;
/** The most pairs of columns that are scored. Two wide tables have more overlapping pairs than there is time for. */
const MOST_SCORED = 5000;
const SHORTLIST = 40;

type Scored = Candidate & { score: number };

const best = <Item extends { score: number }>(items: Item[], most: number): Item[] =>
  items.toSorted((a, b) => b.score - a.score).slice(0, most);

/** Returns the keys that fit, best first. `isOneTable` says that both samples are of the same table. */
export function rankKeys(tables: Pair<SampledTable>, isOneTable = false): RankedKey[] {
  const columns = bothSides((side) =>
    tables[side].columns.filter(({ cells }) => cells.filled > 0).map((own) => new KeyColumn(own, tables[side])),
  );
  keepTimesOfOneSpelling(columns.flat());
  const scored = (candidate: Candidate, isQuick = false): Scored => {
    // When a table is joined with itself, every column matches itself perfectly. Such a key is scored down, because a
    // column that refers to another column is the more useful suggestion.
    const isTrivial =
      isOneTable && candidate.parts.every(([left, right]) => left.sampled.index === right.sampled.index);
    return { ...candidate, score: scoreOf(candidate, isQuick) * (isTrivial ? 0.4 : 1) };
  };
  const shortlist = (screened: Candidate[]): Scored[] =>
    best(
      screened.map((candidate) => scored(candidate, true)),
      SHORTLIST,
    ).map((candidate) => scored({ ...candidate, verdict: verdictOn(candidate, columns) }));

  const singles = screen(columns);
  const found = shortlist(singles);
  const isOpen = (): boolean => !found.some(({ score }) => score >= CONVINCING_SCORE);
  for (const search of [pairsOfParts, longerKeys]) {
    for (const key of isOpen() ? search(singles) : []) {
      const parts = key.flatMap(({ parts }) => parts);
      found.push(scored(measured(parts, ({ loosest }) => loosest)));
    }
  }
  if (isOpen()) {
    const parts = bothSides((side) => columns[side].flatMap(partsOf).map((own) => new KeyColumn(own, tables[side])));
    found.push(...shortlist([...screen([parts[0], columns[1]]), ...screen([columns[0], parts[1]])]));
  }

  const ranked = fitting(found).map((loose): RankedKey => {
    const needed = loose.parts.flatMap(neededOptions);
    const remedies = REMEDIES.filter((name) => needed.includes(name));
    const exact = measured(loose.parts, (column, pair) => column.under([...remedies, ...new Set(impliedBy(pair))]));
    return {
      columns: bothSides((side) => loose.parts.map((pair) => pair[side].sampled)),
      remedies,
      matched: exact.overlap.rows,
      isUnique: bothSides((side) => exact.keys[side].isUnique),
      score: scored({ ...exact, verdict: loose.verdict }).score * 0.96 ** remedies.length,
    };
  });
  const fits = fitting(ranked);
  const unseen = (fits[0]?.score ?? 0) < WEAK_SCORE ? unseenKey(columns) : undefined;
  if (!unseen || overlapOf([unseen[0].loosest, unseen[1].loosest]).hits > 0) return fits;
  const isUnique = bothSides((side) => unseen[side].loosest.isUnique);
  return [
    ...fits,
    { columns: bothSides((side) => [unseen[side].sampled]), remedies: [], isUnique, score: LEAST_SCORE },
  ];
}

function fitting<Item extends { score: number }>(items: Item[]): Item[] {
  const top = best(items, MOST_KEYS);
  return top.filter(({ score }) => score >= Math.max(LEAST_SCORE, top[0].score / MOST_DISTANCE));
}

/** Returns the pairs of a left and a right column that share some value. */
function screen([lefts, rights]: Pair<KeyColumn[]>): Candidate[] {
  const isDated = ({ kind }: KeyColumn): boolean => kind === 'time';
  const pairs = lefts.flatMap((left) =>
    rights.filter((right) => isDated(left) === isDated(right)).map((right): Pair<KeyColumn> => [left, right]),
  );
  const lookups = Math.max(16, Math.floor(SCREENING_LOOKUPS / pairs.length));
  const overlapping = pairs.flatMap((pair) => {
    const keys = bothSides((side) => pair[side].loosest);
    const overlap = overlapOf(keys, lookups);
    if (overlap.hits === 0) return [];
    const isNotable = pair[0].kind !== 'integer' || (pair[0].words.whole ?? 0) === pair[1].words.whole;
    const score = Number(isNotable) + Math.max(...overlap.values) * Math.max(keys[0].uniqueness, keys[1].uniqueness);
    return [{ parts: [pair], keys, overlap, score }];
  });
  return overlapping.length > MOST_SCORED ? best(overlapping, MOST_SCORED) : overlapping;
}

function measured(
  parts: Pair<KeyColumn>[],
  cellsOf: (column: KeyColumn, pair: Pair<KeyColumn>) => ColumnSample,
): Candidate {
  const keys = bothSides((side) =>
    parts.map((pair) => cellsOf(pair[side], pair)).reduce((first, second) => first.pairedWith(second)),
  );
  return { parts, keys, overlap: overlapOf(keys) };
}

/**
 * Says whether a key of unique whole numbers pairs rows that describe the same things. Two such columns tend to overlap
 * even in unrelated tables, so this looks at whether other columns that both tables have agree in the paired rows.
 */
function verdictOn(
  { parts: [pair], keys, overlap }: Candidate,
  [lefts, rights]: Pair<KeyColumn[]>,
): Candidate['verdict'] {
  if (pair.some(({ kind }) => kind !== 'integer') || keys.some(({ uniqueness }) => uniqueness < 0.95)) return undefined;
  const isTwin = (left: KeyColumn, right: KeyColumn): boolean =>
    left.words.whole === right.words.whole &&
    (left.words.whole !== undefined || left.sampled.index === right.sampled.index);
  const witnesses = lefts
    .filter((left) => left !== pair[0] && left.loosest.uniqueness > 0.2)
    .slice(0, 8)
    .flatMap((left) => {
      const right = rights.find((own) => own !== pair[1] && isTwin(left, own));
      const share = right && agreement(keys, [left.loosest, right.loosest]);
      return share === undefined
        ? []
        : [{ share, isNamedText: left.kind === 'text' && left.words.whole !== undefined }];
    });
  if (isTwin(...pair) && witnesses.some(({ share }) => share > 0.6)) return 'same rows';
  const disagree = witnesses.some(({ isNamedText }) => isNamedText) && witnesses.every(({ share }) => share < 0.1);
  const isOneRange = overlap.hits > 20 && Math.min(...overlap.values) > 0.98;
  const isNamedKey = pair.some(({ words }) => words.keyWord && words.subject !== '');
  return disagree && !isOneRange && !isNamedKey && pair.every(isCounter) ? 'other rows' : undefined;
}
