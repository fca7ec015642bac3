// Refuses a self-join whose default columns, 1 for the child and 2 for the parent, are unlikely to be the ones meant.
import { usageError } from '../base/errors.js';
import { type ByteText, shown } from '../base/text.js';
import { columnList } from '../formats/delimited/remedies.js';
import type { PlanValue } from '../rules/plan-values.js';
import { isSameValue } from './formulas.js';
import type { SniffedTable } from './sniffed.js';

const WHOLE = /parent|(?<!sub.?)assembly|recipe|(?<![a-z])kit(?![a-z])/i;
const PART = /child|component|ingredient|material|sub.?assembly|(?<![a-z])part(?!ner|y)/i;

/**
 * Returns 1 for a column name that suggests a whole, such as `assembly`, -1 for one that suggests a part, and otherwise
 * 0.
 */
const levelOf = (name: ByteText): number => (WHOLE.test(name) ? 1 : PART.test(name) ? -1 : 0);

/**
 * Refuses a bill of materials whose first column seems to be the assembly. By default that column is read as the child,
 * so every total would be the wrong way round.
 */
export function checkPartComesFirst({ key, names = [] }: SniffedTable): void {
  const [first, second] = names;
  if (key.join() !== '0,1' || second === undefined || levelOf(first) <= levelOf(second)) return;
  throw usageError(
    `column 1 is the child by default, but ${shown(second)} seems to go into ${shown(first)}`,
    `Give --child ${columnList([second])} --parent ${columnList([first])}, or --child 1 --parent 2 if that is meant.`,
  );
}

/**
 * Refuses an option, such as --label, whose column is already used as the child or the parent. `value` is the option's
 * column, and `other` is the column that has the given role.
 */
export function checkOtherColumn(option: string, value: PlanValue, role: 'child' | 'parent', other: PlanValue): void {
  if (!isSameValue(value, other)) return;
  throw usageError(
    `${option} picks the column that is read as the ${role}`,
    `Give --${role} the column that has each row's ${role}, or give ${option} another one.`,
  );
}
