// Decides what the report's page says, and in which order. The page is for a reader who has never seen mrjoin.
import { counted } from '../../base/text.js';
import { matchedOfKeyed } from '../../rules/min-match.js';
import { type Report, stepsIn } from '../../rules/report.js';
import { type ReportBlock, type ReportPage, type Section, type SectionOf, section, text } from './blocks.js';
import { componentsSummary, groupsSection } from './component-sections.js';
import { changesSection, columnsSection, diffSummary, rowsSection } from './diff-sections.js';
import { doubtsSection, scoresSection } from './fuzzy-sections.js';
import { distancesSection, matchesSection, repeatsSection, updatesSection } from './join-sections.js';
import { chainOverview, chainSummary, isWritten, joinSummary, shortNames } from './join-summary.js';
import { namesSection, selfJoinSummary } from './self-join-sections.js';
import { nearMissSection, unmatchedSection } from './unmatched-sections.js';

const JOIN_SECTIONS = [
  matchesSection,
  scoresSection,
  doubtsSection,
  nearMissSection,
  unmatchedSection,
  distancesSection,
  updatesSection,
  repeatsSection,
];
const DIFF_SECTIONS = [rowsSection, columnsSection, changesSection, nearMissSection];
const SELF_JOIN_SECTIONS = [namesSection, groupsSection, nearMissSection];

const MOST_NOTES = 30;

export function pageOf(report: Report): ReportPage {
  const { steps, diff, graph, components, notes } = report;
  const names = shortNames(report);
  let summary = steps ? chainSummary(report, steps) : joinSummary(report, names);
  if (diff) summary = diffSummary(diff, names);
  if (graph) summary = selfJoinSummary(report, graph, names);
  if (components) summary = componentsSummary(report, components, names);
  const kinds = diff ? DIFF_SECTIONS : graph || components ? SELF_JOIN_SECTIONS : JOIN_SECTIONS;
  const sections = steps ? [chainOverview(steps), ...steps.map(stepSection)] : sectionsOf(report, kinds);
  const noted = section('Notes', [
    ...notes.slice(0, MOST_NOTES).map((note) => text(note)),
    notes.length > MOST_NOTES && text(`The report in JSON has ${counted(notes.length - MOST_NOTES, 'more note')}.`),
  ]);
  return { ...summary, alerts: minMatchAlerts(report), sections: noted ? [...sections, noted] : sections };
}

const sectionsOf = (step: Report, kinds: SectionOf[]): Section[] =>
  kinds.flatMap((sectionOf) => sectionOf(step, shortNames(step)) ?? []);

/**
 * Makes the section for one step of a chain. What would be sections in the report of a single join become headings
 * within it.
 */
function stepSection(step: Report, index: number): Section {
  const blocks = sectionsOf(step, JOIN_SECTIONS).flatMap(({ title, blocks: own }, at): ReportBlock[] =>
    at === 0 ? own : [{ kind: 'heading', text: title }, ...own],
  );
  const [, ...joined] = shortNames(step);
  return { title: `Step ${index + 1}: ${joined.length > 1 ? counted(joined.length, 'table') : joined[0]}`, blocks };
}

function minMatchAlerts(report: Report): ReportBlock[] {
  const hasPassed = isWritten(report);
  return stepsIn(report).flatMap(({ left, minMatch }, step) => {
    // If any step failed --min-match, only the failed checks are shown.
    if (!minMatch || minMatch.met !== hasPassed) return [];
    const check = `${report.steps ? `The check of step ${step + 1}` : 'The check'} ${hasPassed ? 'passed' : 'failed, so no result was written'}.`;
    const found = matchedOfKeyed(left.matched, minMatch, 'row', 'a match');
    return text(`${check} At least ${minMatch.share} had to match, and ${found}.`, hasPassed ? 'good' : 'bad');
  });
}
