import type { Prepared } from './prepared.js';

/** Of the tables that a job's tasks read, those that they cannot reach, or whose bytes are not their text. */
export const tablesToUpload = ({ tables }: Prepared, read: number[]): number[] =>
  read.filter((table) => tables[table].sources.some(({ remote, decoded }) => !remote || decoded));
