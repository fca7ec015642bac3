// The building blocks of the HTML and workbook reports. Each section is built once from these blocks, and both the page
// and the sheet can show every kind of block. So a new section is one function, listed in page.ts.
import type { Report } from '../../rules/report.js';

/** Text that is shown exactly as it is, such as a key, a column's name or an option. */
export interface Literal {
  literal: string;
}

export type Phrase = (string | Literal)[];

export const literal = (text: string): Literal => ({ literal: text });

/** Makes a phrase of a template, whose values may be literals or other phrases. */
export const say = (words: TemplateStringsArray, ...values: (string | Literal | Phrase)[]): Phrase =>
  words.flatMap((own, at) => [own, values[at] ?? []].flat());

/** Puts commas between the phrases, and `and` before the last. */
export const listOf = (items: (string | Literal | Phrase)[]): Phrase =>
  items.flatMap((item, at) => [at === 0 ? [] : at < items.length - 1 ? ', ' : ' and ', item].flat());

/** The tone picks a colour. No meaning is carried by colour alone. */
export type Tone = 'good' | 'warning' | 'bad' | 'neutral' | 'accent';

export interface Count {
  label: string;
  count: number;
}

/** A null is shown as such, and a cell with a tone is highlighted. */
export type ReportCell = string | null | { text: string | null; tone: Tone };

export type ReportBlock =
  | { kind: 'heading'; text: string }
  /** A sentence that opens a new subject within a section. */
  | { kind: 'subject'; text: Phrase }
  /** A text with a tone stands out in a box. */
  | { kind: 'text'; text: Phrase; tone?: Tone }
  /** One bar, divided into the parts of a whole. */
  | { kind: 'parts'; title: string; detail?: string; unit: string; parts: (Count & { tone: Tone })[] }
  /** A bar for each item, beside its count. With `whole`, each count is also given as a share of that. */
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
  /** The first `keyColumns` columns are stressed. */
  | { kind: 'table'; title: string; columns: string[]; rows: ReportCell[][]; keyColumns?: number };

export interface Section {
  title: string;
  blocks: ReportBlock[];
}

/** Gives a section on one step, or nothing if the step has nothing of its kind. `names` are its tables' short names. */
export type SectionOf = (step: Report, names: string[]) => Section | undefined;

/** The top of a page, which a reader in a hurry can stop after. */
export interface Summary {
  /** The kind of run, such as `Left join`. */
  kind: string;
  headline: string;
  lead: Phrase;
  figures: (Count & { tone?: Tone })[];
}

export interface ReportPage extends Summary {
  /** These come right below the headline. */
  alerts: ReportBlock[];
  sections: Section[];
}

export const text = (phrase: Phrase | string, tone?: Tone): ReportBlock => ({
  kind: 'text',
  text: [phrase].flat(),
  tone,
});

/** Leaves out the blocks that do not apply, and the whole section if none does. */
export function section(title: string, blocks: (ReportBlock | false | undefined)[]): Section | undefined {
  const kept = blocks.filter((block) => block !== false && block !== undefined);
  return kept.length > 0 ? { title, blocks: kept } : undefined;
}
