// Defines the types of join by the rows that each one writes for a key.
import { usageError } from '../base/errors.js';
import { quoted } from '../base/text.js';

/**
 * What a join writes for one key. `product` is every combination of the key's rows, one from each table that has the
 * key. `leftOnce` is each of the key's left rows, once.
 */
export type Emission = 'product' | 'leftOnce' | 'nothing';

export interface Emits {
  /** What is written for a key that every table has. */
  matched: Emission;
  /** What is written for a key that the first table has, but some other table lacks. */
  withLeft: Emission;
  /** What is written for a key that the first table lacks. */
  withoutLeft: Emission;
}

export const EMITS = {
  inner: { matched: 'product', withLeft: 'nothing', withoutLeft: 'nothing' },
  left: { matched: 'product', withLeft: 'product', withoutLeft: 'nothing' },
  right: { matched: 'product', withLeft: 'nothing', withoutLeft: 'product' },
  full: { matched: 'product', withLeft: 'product', withoutLeft: 'product' },
  semi: { matched: 'leftOnce', withLeft: 'nothing', withoutLeft: 'nothing' },
  anti: { matched: 'nothing', withLeft: 'leftOnce', withoutLeft: 'nothing' },
} as const satisfies Record<string, Emits>;

export type JoinType = keyof typeof EMITS;

const OTHER_SPELLINGS = { innerJoin: 'inner', leftOuter: 'left', rightOuter: 'right', allOuter: 'full' } as const;

export type JoinTypeSpelling = JoinType | keyof typeof OTHER_SPELLINGS;

/**
 * Parses the name of a join type. `others` are further types that the caller accepts, which the error message lists
 * too.
 */
export function parseJoinType(text: string, ...others: string[]): JoinType {
  const types = Object.keys(EMITS) as JoinType[];
  const spellings = [...types.map((type) => [type, type] as const), ...Object.entries(OTHER_SPELLINGS)];
  const found = spellings.find(([spelling]) => spelling.toLowerCase() === text.toLowerCase());
  if (found) return found[1];
  const hint = /^(full.?)?outer/i.test(text) ? 'Did you mean full? ' : '';
  throw usageError(`unknown join type ${quoted(text)}`, `${hint}The types are ${[...types, ...others].join(', ')}.`);
}

export const emission = (emits: Emits, matched: boolean, hasLeft: boolean): Emission =>
  matched ? emits.matched : hasLeft ? emits.withLeft : emits.withoutLeft;

export const givesLeftAlone = (type: JoinType): boolean => EMITS[type].matched !== 'product';

/** Tells whether this type of join writes the given table's unmatched rows. */
export const keepsUnmatchedRows = (type: JoinType, table: number): boolean =>
  emission(EMITS[type], false, table === 0) !== 'nothing';

export const sideName = (table: number): string => ['left', 'right'][table] ?? `table${table + 1}`;
