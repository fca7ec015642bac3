// The sections of the report's page on the rows of a join that matched.
import { sum } from '../../base/sum.js';
import { counted, figure } from '../../base/text.js';
import type { JoinType } from '../../rules/join-types.js';
import { readableDistance } from '../../rules/readable-distance.js';
import type { Report } from '../../rules/report.js';
import { MOST_TABLES_SHOWN, tablesToShow } from '../../rules/tables-to-show.js';
import { literal, type Phrase, type ReportBlock, type SectionOf, say, section, text } from './blocks.js';
import { isLookup, matchBar } from './join-summary.js';

function whatIsKept(type: JoinType, left: string, right: string): string {
  const kept: Record<JoinType, string> = {
    inner: 'Only the rows that matched are in the result.',
    left: `Every row of ${left} is in the result, whether it matched or not.`,
    right: `Every row of ${right} is in the result, whether it matched or not.`,
    full: 'Every row of each table is in the result, whether it matched or not.',
    semi: `The result has the rows of ${left} that matched, once each.`,
    anti: `The result has the rows of ${left} that did not match.`,
  };
  return kept[type];
}

function howRowsMatch({ condition, keysComparedAs: kinds, oneToOne }: Report): Phrase {
  const values = [...new Set(kinds)].filter((kind) => kind !== 'text').map((kind) => `${kind}s`);
  const byValue =
    values.length > 0 ? ` In the key, ${values.join(' and ')} were compared by value, however they were spelled.` : '';
  const key = kinds.length > 0 ? ' The values that must be equal are called the key.' : '';
  return say`Rows match where ${literal(condition)}.${key}${byValue}${oneToOne ? ' No row is used twice.' : ''}`;
}

export const matchesSection: SectionOf = (step, names) => {
  const { tables, type = 'inner', output } = step;
  const shown = tablesToShow(tables);
  const bars = shown.flatMap((side): (ReportBlock | false)[] => {
    const { name, filtered = 0, tied = 0, leftRowsMatched } = tables[side];
    const partners =
      leftRowsMatched === undefined ? undefined : `has a match for ${counted(leftRowsMatched, 'row')} of ${names[0]}`;
    return [
      matchBar(tables[side], names[side], partners ?? (name === names[side] ? undefined : name), isLookup(step, side)),
      filtered > 0 && text(`A condition left out ${counted(filtered, 'more row')} of ${names[side]} before the join.`),
      tied > 0 && text(`For ${counted(tied, 'key')}, several rows of ${names[side]} were equally good to keep.`),
    ];
  });
  if (type === 'cross') return undefined;
  const others = tables.length - shown.length;
  return section('How much matched', [
    text(say`${howRowsMatch(step)} ${whatIsKept(type, names[0], names[1])}`),
    ...bars,
    others > 0 && text(`The other ${figure(others)} tables have a match for at least as many rows of ${names[0]}.`),
    output.filtered !== undefined &&
      text(`After the join, a condition left ${counted(output.filtered, 'row')} out of the result.`),
    output.grouped && text('The joined rows were then summed up, and the result has one row for each group.'),
  ]);
};

export const distancesSection: SectionOf = ({ distances, ordered }) => {
  const distance = ordered?.asOf?.distance;
  if (!distances || !distance) return undefined;
  const spelled = (value: number): string => readableDistance(Number(value.toPrecision(6)), ordered.values);
  const items = distances.map(({ least, greatest, matches }) => {
    const ends = new Set([spelled(least), spelled(greatest)]);
    return { label: greatest === 0 ? 'exactly equal' : [...ends].join(' to '), count: matches };
  });
  const median = `${distance.medianIsExact ? '' : 'about '}${spelled(distance.median)}`;
  return section('How far apart the matches were', [
    text(`The median match was ${median} away, and the furthest ${spelled(distance.greatest)}.`),
    {
      kind: 'bars',
      title: 'Matches by distance',
      heads: ['Distance', 'Matches'],
      items,
      tone: 'accent',
      whole: sum(items.map(({ count }) => count)),
    },
  ]);
};

export const updatesSection: SectionOf = ({ updated }, [left, right]) => {
  if (!updated) return undefined;
  const items = updated.filter(({ cells }) => cells > 0).map(({ column, cells }) => ({ label: column, count: cells }));
  const cells = sum(items.map(({ count }) => count));
  return section('What was updated', [
    text(`The rows of ${right} changed ${cells === 0 ? 'no cell' : counted(cells, 'cell')} of ${left}.`),
    cells > 0 && {
      kind: 'bars',
      title: 'Changed cells by column',
      heads: ['Column', 'Cells'],
      items: items.sort((a, b) => b.count - a.count),
      tone: 'accent',
      hasLiterals: true,
    },
  ]);
};

export const repeatsSection: SectionOf = ({ multipliers, ordered, fuzzy, tables }, names) => {
  const extraRows = ordered?.ranges?.extraRows ?? 0;
  const reused = (ordered ?? fuzzy)?.reusedRightRows ?? 0;
  const sides = tables.length > MOST_TABLES_SHOWN ? [0] : [...tables.keys()];
  const repeater = tables.length > 2 ? 'another table' : names[1];
  return section('Rows that were repeated', [
    multipliers.length > 0 &&
      text(
        `Where ${repeater} has a key more than once, the result repeats that key’s rows of ${names[0]}, and a sum over them counts them again.`,
      ),
    multipliers.length > 0 && {
      kind: 'table',
      title: 'The keys that repeat rows most',
      columns: ['Key', ...sides.map((side) => `Rows in ${names[side]}`), 'Rows they make'],
      rows: multipliers.map(({ key, rows, output }) => [
        key,
        ...sides.map((side) => figure(rows[side])),
        figure(output),
      ]),
      keyColumns: 1,
    },
    extraRows > 0 &&
      text(`Some rows of ${names[0]} matched several ranges, which added ${counted(extraRows, 'row')} to the result.`),
    reused > 0 && text(`${counted(reused, 'row')} of ${names[1]} matched more than one row of ${names[0]}.`),
  ]);
};
