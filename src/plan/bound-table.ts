// A table that has been sniffed, together with the options that it is read by.
import type { Spec } from '../options/spec.js';
import type { TableInput } from './inputs.js';
import type { SniffedTable } from './sniffed.js';

export interface BoundTable<Kind extends Spec = Spec> {
  input: TableInput;
  sniffed: SniffedTable;
  /** The options of the join step that reads this table. */
  spec: Kind;
}
