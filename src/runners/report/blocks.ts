// The building blocks of the HTML and workbook reports. Each section is built once from these blocks, and both the page
// and the sheet can show every kind of block. So a new section is one function, listed in page.ts.
import type { Report } from '../../rules/report.js';

/** Text that is shown exactly as it is, such as a key, a column's name or an option. */
export interface Literal {
  literal: string;
}

export type Phrase = (string | Literal)[];

export const literal = (text: string): Literal => ({ literal: text });

/** Makes a phrase from a tagged template, whose values may be strings, literals or other phrases. */
export const say = (words: TemplateStringsArray, ...values: (string | Literal | Phrase)[]): Phrase =>
  words.flatMap((own, at) => [own, values[at] ?? []].flat());

/** Puts commas between the phrases, and `and` before the last. */
export const listOf = (items: (string | Literal | Phrase)[]): Phrase =>
  items.flatMap((item, at) => [at === 0 ? [] : at < items.length - 1 ? ', ' : ' and ', item].flat());

/** A tone picks the colour in which something is shown. No meaning is carried by colour alone. */
export type Tone = 'good' | 'warning' | 'bad' | 'neutral' | 'accent';

export interface Count {
  label: string;
  count: number;
}

/** A cell of a table in the report. A null is shown as the word null, and a cell with a tone is highlighted. */
export type ReportCell = string | null | { text: string | null; tone: Tone };

export type ReportBlock =
  | { kind: 'heading'; text: string }
  /** A sentence in the report that opens a new subject within a section. */
  | { kind: 'subject'; text: Phrase }
  /** A paragraph of text, which stands out in a box if it has a tone. */
  | { kind: 'text'; text: Phrase; tone?: Tone }
  /** A chart of one stacked bar, whose segments are the parts of a whole. */
  | { kind: 'parts'; title: string; detail?: string; unit: string; parts: (Count & { tone: Tone })[] }
  /** A bar chart with a bar and a count for each item. If `whole` is set, each count is also shown as a share of it. */
  | {
      kind: 'bars';
      title: string;
      heads: [string, string];
      items: Count[];
      tone: Tone;
      whole?: number;
      isEstimate?: boolean;
      hasLiterals?: boolean;
    }
  /** A table of rows, whose first `keyColumns` columns are shown in bold. */
  | { kind: 'table'; title: string; columns: string[]; rows: ReportCell[][]; keyColumns?: number };

export interface Section {
  title: string;
  blocks: ReportBlock[];
}

/**
 * Returns a section of the report on one step, or undefined if the section does not apply to that step. `names` has the
 * short names of the step's tables.
 */
export type SectionOf = (step: Report, names: string[]) => Section | undefined;

/** The summary at the top of the report's page, which is enough for a reader in a hurry. */
export interface Summary {
  /** The kind of run, such as `Left join`. */
  kind: string;
  headline: string;
  lead: Phrase;
  figures: (Count & { tone?: Tone })[];
}

export interface ReportPage extends Summary {
  /** The warnings and the outcomes of checks, which are shown right below the headline. */
  alerts: ReportBlock[];
  sections: Section[];
}

export const text = (phrase: Phrase | string, tone?: Tone): ReportBlock => ({
  kind: 'text',
  text: [phrase].flat(),
  tone,
});

/** Makes a section from the blocks that apply. Returns undefined if none of them does. */
export function section(title: string, blocks: (ReportBlock | false | undefined)[]): Section | undefined {
  const kept = blocks.filter((block) => block !== false && block !== undefined);
  return kept.length > 0 ? { title, blocks: kept } : undefined;
}
