// The summary and the sections of the report's page for a self-join under --components.
import { counted } from '../../base/text.js';
import type { ComponentsReport } from '../../rules/components.js';
import type { Report } from '../../rules/report.js';
import { literal, type SectionOf, type Summary, say, section, text } from './blocks.js';

export function componentsSummary({ left, output }: Report, found: ComponentsReport, [name]: string[]): Summary {
  return {
    kind: 'Connected groups',
    headline: `${name} has ${counted(found.names, 'name')} in ${counted(found.count, 'group')}`,
    lead: ['Two names are in one group if a chain of rows leads from one to the other, in either direction.'],
    figures: [
      { label: `Rows in ${name}`, count: left.rows },
      { label: 'Names', count: found.names },
      { label: 'Groups', count: found.count },
      { label: 'Rows in the result', count: output.rows },
    ],
  };
}

export const groupsSection: SectionOf = ({ components }, [name]) => {
  if (!components?.largest) return undefined;
  const { names, alone, largest } = components;
  const inLargest = largest.names > 1 ? largest.names : 0;
  return section('How the names are grouped', [
    {
      kind: 'parts',
      title: name,
      unit: 'name',
      parts: [
        { label: 'in the largest group', count: inLargest, tone: 'accent' },
        { label: 'in other groups', count: names - inLargest - alone, tone: 'good' },
        { label: 'alone', count: alone, tone: 'warning' },
      ],
    },
    inLargest > 0 &&
      text(
        say`The largest group is that of ${literal(largest.component)}, with ${counted(inLargest, 'name')}. If that is more than you expect, look for a placeholder that many rows share.`,
      ),
  ]);
};
