// Numbers the steps of a chain, lists their tables, and adds the step's number to errors.
import { JoinError } from '../base/errors.js';
import type { Input, Request } from './options.js';
import { isText } from './value-types.js';

/**
 * Returns the step number that messages give to the --with at `index`, from 0. A join before the first --with is step
 * 1.
 */
export const stepNumber = (firstTables: number, index: number): number => index + (firstTables > 1 ? 2 : 1);

/** Returns the tables that a step adds to its chain. After step 0, a step's first table is only the result so far. */
export const newTables = <Table>(tables: Table[], step: number): Table[] => (step === 0 ? tables : tables.slice(1));

/** Calls `work`, and starts the message of any `JoinError` that it throws with the step's number and table. */
export function inStep<T>(number: number, table: unknown, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof JoinError)) throw error;
    const name = isText(table) ? table : Object(table).name;
    const step = `step ${number}${name && isText(name) ? ` (${name})` : ''}`;
    throw new JoinError(error.code, `${step}: ${error.reason}`, error.remedy, error, error.cause);
  }
}

export const allTables = (request: Request): Input[] => [
  ...request.inputs,
  ...((request.kind === 'join' && request.options.with) || []).map(({ table }) => table),
];
