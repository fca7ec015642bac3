// The summary and the sections of the report's page for a self-join.
import { counted, figure } from '../../base/text.js';
import type { GraphCounts } from '../../rules/counts.js';
import type { Report } from '../../rules/report.js';
import { listOf, literal, type SectionOf, type Summary, say, section, text } from './blocks.js';
import { rowsOrNone } from './join-summary.js';

const LONGEST_CYCLE_SHOWN = 12;

export function selfJoinSummary({ left, output }: Report, graph: GraphCounts, [name]: string[]): Summary {
  const missing = graph.parentsWithNoRow;
  const parents =
    missing === 0
      ? 'Every parent has a row of its own.'
      : `${counted(missing, 'parent')} ${missing === 1 ? 'has' : 'have'} no row.`;
  return {
    kind: 'Self-join',
    headline: `${name} has ${counted(graph.edges, 'link')} between ${counted(graph.names, 'name')}`,
    lead: [`${parents} Following the links from child to parent gave ${rowsOrNone(output.rows)}.`],
    figures: [
      { label: `Rows in ${name}`, count: left.rows },
      { label: 'Names', count: graph.names },
      { label: 'Parents with no row', count: missing, tone: 'warning' },
      { label: 'Rows in the result', count: output.rows },
    ],
  };
}

export const namesSection: SectionOf = ({ graph, condition, missingParents = [], cycles }, [name]) => {
  if (!graph) return undefined;
  const { names, roots, parentsWithNoRow } = graph;
  const examples = say`${missingParents.length < parentsWithNoRow ? ', such as' : ':'} ${listOf(missingParents.map(literal))}`;
  const cycle =
    cycles?.example.slice(0, LONGEST_CYCLE_SHOWN).flatMap((own, at) => [at ? ' → ' : '', literal(own)]) ?? [];
  const isCut = (cycles?.example.length ?? 0) > LONGEST_CYCLE_SHOWN;
  return section('How the names are linked', [
    text(say`Each row links a child to its parent. The parent’s own row is found where ${literal(condition)}.`),
    {
      kind: 'parts',
      title: name,
      unit: 'name',
      parts: [
        { label: 'with a parent', count: names - roots - parentsWithNoRow, tone: 'good' },
        { label: 'at the top, with no parent', count: roots, tone: 'accent' },
        { label: 'only named as a parent', count: parentsWithNoRow, tone: 'warning' },
      ],
    },
    missingParents.length > 0 &&
      text(
        say`Some names are given as a parent but have no row${examples}. If the table should list everyone, these are broken links.`,
        'warning',
      ),
    cycles !== undefined &&
      cycles.members > 0 &&
      text(
        say`The links go round in a circle, so ${figure(cycles.members)} of the names are their own ancestors. One circle is ${cycle}${isCut ? ' → …' : '.'}`,
        'bad',
      ),
  ]);
};
