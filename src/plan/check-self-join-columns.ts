// Refuses a self-join whose default columns, 1 for the child and 2 for the parent, are unlikely to be the ones meant.
import { usageError } from '../base/errors.js';
import { type ByteText, shown } from '../base/text.js';
import { columnList } from '../formats/delimited/remedies.js';
import type { PlanValue } from '../rules/plan-values.js';
import { isSameValue } from './formulas.js';
import type { SniffedTable } from './sniffed.js';

const WHOLE = /parent|(?<!sub.?)assembly|recipe|(?<![a-z])kit(?![a-z])/i;
const PART = /child|component|ingredient|material|sub.?assembly|(?<![a-z])part(?!ner|y)/i;

/** Returns 1 for a column that is named for a whole, -1 for one that is named for a part, and otherwise 0. */
const levelOf = (name: ByteText): number => (WHOLE.test(name) ? 1 : PART.test(name) ? -1 : 0);

/** A parts list often starts with the assembly. If that were read as the child, each total would be the wrong way round. */
export function checkPartComesFirst({ key, names = [] }: SniffedTable): void {
  const [first, second] = names;
  if (key.join() !== '0,1' || second === undefined || levelOf(first) <= levelOf(second)) return;
  throw usageError(
    `column 1 is the child by default, but ${shown(second)} seems to go into ${shown(first)}`,
    `Give --child ${columnList([second])} --parent ${columnList([first])}, or --child 1 --parent 2 if that is meant.`,
  );
}

/** `value` is what `option` picks, and `other` is the column of the child or of the parent, as `role` says. */
export function checkOtherColumn(option: string, value: PlanValue, role: 'child' | 'parent', other: PlanValue): void {
  if (!isSameValue(value, other)) return;
  throw usageError(
    `${option} picks the column that is read as the ${role}`,
    `Give --${role} the column that has each row's ${role}, or give ${option} another one.`,
  );
}
