import { escapeCell } from '../base/escapes.js';
import type { ByteText } from '../base/text.js';
import type { SampleData } from './key-sample.js';
import { type KeyNormalisation, type KeyRules, normalise, readableKey, readableParts } from './keys.js';

export interface NearMiss {
  /** The options that would make the keys equal. */
  options: string[];
  /** How many unmatched keys they would match. */
  keys: number;
  /** Two such keys, the earlier table's first. */
  example: [string, string];
}

const OPTIONS = { trim: '--trim', ignoreCase: '--ignore-case', numeric: '--numeric' } as const;
type Remedy = (keyof typeof OPTIONS)[];

/** Smallest first, so that a pair is put down to as few options as will do. */
const REMEDIES: Remedy[] = [
  ['trim'],
  ['ignoreCase'],
  ['numeric'],
  ['trim', 'ignoreCase'],
  ['trim', 'numeric'],
  ['trim', 'ignoreCase', 'numeric'],
];

/** The commonest keys, which no remedy changes: whole numbers, and lower-case codes. */
const IN_NORMAL_FORM = /^(?:[1-9]\d{0,14}|[a-z][\da-z_-]*)(?:\t(?:[1-9]\d{0,14}|[a-z][\da-z_-]*))*$/;

/** `samples` holds each side's unmatched keys and, last, the keys that every side has. */
export function findNearMisses(samples: SampleData[], rules: KeyRules): NearMiss[] {
  const matched = samples.length - 1;
  const normalisingBy = (names: Remedy): KeyNormalisation => ({
    ...rules,
    ...Object.fromEntries(names.map((name) => [name, true])),
  });
  const widest = normalisingBy(REMEDIES[REMEDIES.length - 1]);
  const under = (normalisation: KeyNormalisation, key: ByteText): ByteText =>
    readableParts(key, rules)
      .map((part) => escapeCell(normalise(part, normalisation)))
      .join('\t');

  const families = new Map<ByteText, { side: number; key: ByteText }[]>();
  for (const [side, sample] of samples.entries()) {
    for (const [key] of sample.ranks) {
      const family = IN_NORMAL_FORM.test(key) ? key : under(widest, key);
      const members = families.get(family) ?? [];
      members.push({ side, key });
      families.set(family, members);
    }
  }

  const found = new Map<Remedy, NearMiss>();
  for (const family of families.values()) {
    if (family.length === 1) continue;
    const paired = new Set<ByteText>();
    for (const { side, key } of family) {
      const other = family.find((member) => member.side !== side && member.key !== key);
      if (side === matched || !other || paired.has(key)) continue;
      paired.add(other.key);
      const unites = (normalisation: KeyNormalisation) => under(normalisation, key) === under(normalisation, other.key);
      const remedy = REMEDIES.find((names) => unites(normalisingBy(names))) as Remedy;
      const pair = side === 0 || (other.side !== matched && side < other.side) ? [key, other.key] : [other.key, key];
      const miss = found.get(remedy) ?? {
        options: remedy.map((name) => OPTIONS[name]),
        keys: 0,
        example: [readableKey(pair[0], rules), readableKey(pair[1], rules)],
      };
      miss.keys++;
      found.set(remedy, miss);
    }
  }
  return REMEDIES.flatMap((remedy) => found.get(remedy) ?? []);
}
