// The layers below the library word their messages for the command line. This module rewords them for a program, whose
// options have other names: `--null NA` becomes `null: 'NA'`, and `--no-header` becomes `header: false`.
import { JoinError } from '../base/errors.js';
import { camelCase, type Form, formsOf } from '../options/forms.js';
import type { Report } from '../rules/report.js';
import { TooFewMatchesError } from '../rules/too-few-matches.js';

/**
 * Matches a flag with the word that follows it, or text in double quotes, which is the user's own and is not reworded.
 * A short flag after `zstd`, `lzop` or `lz4` belongs to that program, and is not matched.
 */
const QUOTED_OR_FLAG =
  /"(?:[^"\\\n]|\\.)*"|(?<=^|[\s(])(?<!(?:zstd|lzop|lz4) )(--[a-z-]*[a-z]|-[odD])(?=[,.;:?)]*(?:\s|$))(?: ('[^'\n]*'|"(?:[^"\\\n]|\\.)*"(?=[\s,.;:?)]|$)|(?!-)\S*[^\s,.;?)]))?/g;

/** Matches the example command that some messages show for a chain of joins. */
const CHAIN = /mrjoin join A --with B --on ([A-Z=]+) --with C --on \1/;

/**
 * When an error message is reworded for the library, these words after a flag are read as the rest of the sentence. Any
 * other word after a flag is taken for the flag's value.
 */
const PROSE = new Set(
  `a and applies are ask asks before can cannot changes climbs does drops for gave gives has holds if in is it lack leaves
  makes must names needs of once or out picks reads said saves says settings so speaks suits take takes that the there to was which with
  would writes`.split(/\s+/),
);

const formOf = (flag: string): Form | undefined =>
  [...formsOf('join', 'library'), ...formsOf('self-join', 'library'), ...formsOf('diff', 'library')].find(
    ({ name, option, side }) => flag === `--${name}` || (!side && flag === `-${option.short}`),
  );

export function withOptionNames(text: string): string {
  return text
    .replace(CHAIN, "join(A, { with: [{ table: B, on: '$1' }, { table: C, on: '$1' }] })")
    .replace(QUOTED_OR_FLAG, (found, flag?: string, word?: string) => {
      const negated = flag?.startsWith('--no-') ? formOf(flag.replace('no-', '')) : undefined;
      const form = flag && (negated ?? formOf(flag));
      if (!flag || !form) return found;
      const name = camelCase(form.name);
      const rest = found.slice(flag.length);
      if (negated) return `\`${name}: false\`${rest}`;
      if (!word || !form.option.value.placeholder || PROSE.has(word) || word.endsWith(':')) return `\`${name}\`${rest}`;
      return `\`${name}: ${literalOf(form, word)}\``;
    });
}

/** Spells a value from a command line as the JavaScript literal that a caller of the library would pass. */
function literalOf({ base }: Form, word: string): string {
  if (base === 'with') return `[{ table: ${word} }]`;
  if (base === 'properties')
    return word.replace(/^([^=]*)=?(.*)/, (_, key, value) => `{ '${key}': '${value || '…'}' }`);
  return /^(?:\d+|'.*'|".*")$/.test(word) && !(base === 'null' && /^\d/.test(word)) ? word : `'${word}'`;
}

export function errorWithOptionNames(error: unknown): unknown {
  if (!(error instanceof JoinError)) return error;
  // If an error has a cause, its reason quotes what the caller's own code threw, so the reason is not reworded.
  const [reason, remedy] = [error.cause ? error.reason : withOptionNames(error.reason), withOptionNames(error.remedy)];
  if (error instanceof TooFewMatchesError)
    return new TooFewMatchesError(reportWithOptionNames(error.report), reason, remedy);
  if (reason === error.reason && remedy === error.remedy) return error;
  return new JoinError(error.code, reason, remedy, error, error.cause);
}

export const reportWithOptionNames = (report: Report): Report => ({
  ...report,
  notes: report.notes.map(withOptionNames),
  ...(report.steps && { steps: report.steps.map(reportWithOptionNames) }),
});
