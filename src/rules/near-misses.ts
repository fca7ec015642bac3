// Finds near misses: unmatched keys that would match under an option such as --trim or --ignore-case. The sampled keys
// are normalised with all such options at once, and grouped by the outcome. For two keys of one group, options are then
// removed one by one while the keys stay equal, which leaves just the options that are needed.
import type { ByteText } from '../base/text.js';
import { canonicalNumber, isNumber } from '../values/numbers.js';
import { trimmed } from '../values/text.js';
import { TimeReader, timeShaper } from '../values/times.js';
import { isMisfit } from '../values/values.js';
import type { SampleData } from './key-sample.js';
import { type KeyRules, keyPartOf, partOfText, readableKey, readableParts } from './keys.js';
import { valueOrText } from './part-normaliser.js';

export interface NearMiss {
  /** The options, such as --trim, under which some unmatched keys would find a partner. */
  options: string[];
  /** The number of unmatched keys that would find a partner under `options`. */
  keys: number;
  /** Two different keys that `options` would make equal. The first is from the table that comes first in the join. */
  example: [string, string];
  /** An explanation of how the two example keys differ, if they look the same on screen. */
  reason?: string;
}

/**
 * The options that can make two different keys equal. Where either of two would do, the report names the earlier one.
 */
export const OPTIONS = {
  trim: '--trim',
  ignoreCase: '--ignore-case',
  numeric: '--numeric',
  ignoreAccents: '--ignore-accents',
  ignorePunctuation: '--ignore-punctuation',
  time: '--compare time',
  zone: '--time-zone UTC',
} as const;

export type Remedy = keyof typeof OPTIONS;
type Loosening = Partial<Record<Remedy, boolean>>;

export const REMEDIES = Object.keys(OPTIONS) as Remedy[];

/**
 * Matches keys made of plain whole numbers and lower-case codes. These are the commonest keys, and options such as
 * --trim or --numeric leave them unchanged, so they need not be normalised.
 */
const IN_NORMAL_FORM = /^(?:[1-9]\d{0,14}|[a-z][\da-z]*)(?:\t(?:[1-9]\d{0,14}|[a-z][\da-z]*))*$/;

/**
 * Returns the near misses among the sampled keys. `samples` holds each side's unmatched keys and, last, the keys that
 * every side has. `offersTime` is false where --compare would describe something other than the keys.
 */
export function findNearMisses(samples: SampleData[], rules: KeyRules, offersTime: boolean): NearMiss[] {
  const matched = samples.length - 1;
  const offered = REMEDIES.filter((name) => offersTime || (name !== 'time' && name !== 'zone'));
  const loosenedBy = (names: Remedy[]) => loosenerOf(names, rules);

  const loosest = loosenedBy(offered);
  const groups = new Map<ByteText, { side: number; key: ByteText }[]>();
  for (const [side, sample] of samples.entries()) {
    for (const [key] of sample.ranks) {
      const name = loosest(key);
      const group = groups.get(name) ?? [];
      group.push({ side, key });
      groups.set(name, group);
    }
  }

  const found = new Map<string, NearMiss>();
  for (const group of groups.values()) {
    if (group.every(({ key }) => key === group[0].key)) continue;
    const paired = new Set<ByteText>();
    for (const { side, key } of group) {
      const other = group.find((member) => member.side !== side && member.key !== key);
      if (side === matched || !other || paired.has(key)) continue;
      paired.add(other.key);
      const remedy = offered.reduceRight((needed, name) => {
        const fewer = needed.filter((own) => own !== name);
        const loosen = loosenedBy(fewer);
        return loosen(key) === loosen(other.key) ? fewer : needed;
      }, offered);
      if (remedy.length === 0) continue;
      const pair = side === 0 || (other.side !== matched && side < other.side) ? [key, other.key] : [other.key, key];
      const order = remedy.length + remedy.map((name) => REMEDIES.indexOf(name)).join();
      const miss = found.get(order) ?? nearMiss(remedy, readableKey(pair[0], rules), readableKey(pair[1], rules));
      miss.keys++;
      found.set(order, miss);
    }
  }
  return [...found].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, miss]) => miss);
}

/** Returns a function that spells a key so that keys which are equal under these further options are spelled alike. */
export function loosenerOf(names: Remedy[], rules: KeyRules = {}): (key: ByteText) => ByteText {
  const loosening = { ...rules, ...Object.fromEntries(names.map((name) => [name, true])) };
  return (key) => (IN_NORMAL_FORM.test(key) ? key : loosened(key, rules, loosening));
}

function nearMiss(remedy: Remedy[], first: string, second: string): NearMiss {
  const miss: NearMiss = { options: remedy.map((name) => OPTIONS[name]), keys: 0, example: [first, second] };
  if (first === second || first.normalize() !== second.normalize()) return miss;
  return { ...miss, reason: 'one has composed characters (NFC), and the other has letters and combining marks (NFD)' };
}

function loosened(key: ByteText, rules: KeyRules, loosening: Loosening): ByteText {
  const parts = readableParts(key, rules).map((cell, index) => {
    const { kind } = keyPartOf(rules, index).scale;
    const valueIn = (text: ByteText): ByteText | undefined => {
      if (isNumber(text)) return loosening.numeric || kind === 'number' ? canonicalNumber(text) : undefined;
      return loosening.time || kind === 'time' ? timeIn(text, loosening.zone) : undefined;
    };
    const { value, text } = valueOrText(loosening.trim ? trimmed(cell) : cell, loosening, valueIn);
    return value ?? partOfText(text);
  });
  return parts.join('\t');
}

const shapeOf = timeShaper({});

/** Returns a spelling that equal times share, and that no text has. */
function timeIn(text: ByteText, isInUtc = false): ByteText | undefined {
  const shape = shapeOf(text);
  const seconds = shape && new TimeReader(shape).read(text);
  if (!shape || seconds === undefined || isMisfit(seconds)) return undefined;
  return `\n${shape.dated} ${shape.zoned || (isInUtc && shape.dated)} ${canonicalNumber(seconds)}`;
}
