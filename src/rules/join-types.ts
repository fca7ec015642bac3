import { usageError } from '../base/errors.js';
import { quoted } from '../base/text.js';

/** `product`: every combination of the key's rows, one from each table that has it. `leftOnce`: its left rows. */
export type Emission = 'product' | 'leftOnce' | 'nothing';

export interface Emits {
  /** Every table has the key. */
  matched: Emission;
  /** The first table has it, and some other does not. */
  withLeft: Emission;
  /** The first table does not have it. */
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

/** `others` are the further types that the caller takes, for the message. */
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

/** Whether a row of this table that no other table matches is part of the result. */
export const keepsUnmatchedRows = (type: JoinType, table: number): boolean =>
  emission(EMITS[type], false, table === 0) !== 'nothing';

export const sideName = (table: number): string => ['left', 'right'][table] ?? `table${table + 1}`;
