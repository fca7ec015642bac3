export type Change = 'added' | 'removed' | 'changed';

/** A row that differs, as the report shows it. Long cells are cut short. */
export interface SampleChange {
  change: Change;
  /** The cells of the key, or of the whole row if there is no key. A null cell is null. */
  key: (string | null)[];
  /** The cells that changed. An added or a removed row has none. */
  cells: { column: string; old: string | null; new: string | null }[];
}

/** What `diff` found. The report's `left` is the old table, and its `right` is the new one. */
export interface DiffReport {
  /** Whether any rows or columns differ, which is when --exit-code gives 3. */
  differs: boolean;
  /**
   * The numbers of added, removed, changed and unchanged rows. The old table has `removed + changed + same` rows, and
   * the new one `added + changed + same`.
   */
  added: number;
  removed: number;
  changed: number;
  same: number;
  /** The names of the key's columns. If there is no key, these are all the columns that were compared. */
  key: string[];
  /** Each compared column outside the key, in the old table's order, with the number of rows in which it changed. */
  columns: { name: string; changed: number }[];
  /** The columns that only one of the tables has. Those that --ignore names are not among them. */
  onlyInOld: string[];
  onlyInNew: string[];
  /** The columns that --ignore left out. */
  ignored: string[];
  /** How many keys have more than one row in either table. It is 0 if there is no key. */
  repeatedKeys: number;
  repeatedKeyExample?: string;
  /** Up to five changed, five removed and five added rows, in that order. They are those with the lowest keys. */
  samples: SampleChange[];
}
