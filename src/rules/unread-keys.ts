// Explains text keys that match nothing because the other table's key is typed, and they can't be parsed as that type.
// No near miss covers this case, so the report gets a note for each table with such a cell among its sampled unmatched
// keys.
import { type ByteText, quoted, shown } from '../base/text.js';
import { isNumber } from '../values/numbers.js';
import { TEXT_PREFIX } from '../values/ranks.js';
import type { SampleData } from './key-sample.js';
import { isRanked, type KeyPart, type KeyRules, NULL_WORDS, RANKS_OF_NON_FINITE, readableParts } from './keys.js';

/**
 * Returns a note for each table whose sample has a key that could not be parsed. `samples` holds each table's unmatched
 * keys, in the order of `names`.
 */
export function unreadKeyNotes(samples: SampleData[], rules: KeyRules, names: string[]): string[] {
  return names.flatMap((name, table) =>
    (rules.parts ?? []).flatMap((part, index) => {
      if (part.columns?.[table] !== 'text') return [];
      const found = samples[table].ranks.find(([key]) => isUnread(key.split('\t')[index], part, rules));
      if (!found) return [];
      const cell = readableParts(found[0], rules)[index];
      return [`${name}: the key ${shown(cell)} matches nothing, as it ${faultOf(cell, part)}`];
    }),
  );
}

function isUnread(text: ByteText, part: KeyPart, rules: KeyRules): boolean {
  if (isRanked(part, rules)) return text.startsWith(TEXT_PREFIX);
  return text !== '' && !isNumber(text) && !RANKS_OF_NON_FINITE.has(text);
}

function faultOf(cell: ByteText, { scale: { kind, dated, timeFormat } }: KeyPart): string {
  if (NULL_WORDS.includes(cell)) return `is not a ${kind}. If it stands for no value, give --null ${cell}.`;
  if (kind === 'number') return 'is not a number such as 1234.5, and the other key is typed as one.';
  if (kind === 'duration') return 'is not a duration such as PT90S, 00:01:30 or 90s.';
  if (timeFormat !== undefined) return `does not fit --time-format ${quoted(timeFormat)}.`;
  const [wanted, formats] = dated ? ['date', "'%d/%m/%Y' or '%m/%d/%Y %H:%M'"] : ['time of day', "'%I:%M %p'"];
  return `is not an ISO 8601 ${wanted}. If it is one in another spelling, give --time-format, such as ${formats}.`;
}
