// The steps of a chain: their tables, and how messages speak of them.
import { JoinError } from '../base/errors.js';
import type { Input, Request } from './options.js';
import { isText } from './value-types.js';

/** Two or more tables before the first --with are step 1. `index` counts the --withs from 0. */
export const stepNumber = (firstTables: number, index: number): number => index + (firstTables > 1 ? 2 : 1);

/** The tables that a step brings to its chain. The first of a later step's is the result so far. `step` counts from 0. */
export const newTables = <Table>(tables: Table[], step: number): Table[] => (step === 0 ? tables : tables.slice(1));

/** Does a step's work, and names the step in any mistake that it finds. */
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
