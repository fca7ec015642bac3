import { readFileSync } from 'node:fs';
import { join } from '../../support/library.mjs';

/** A join with this table gives each left row once. */
export const NO_ROWS = { 'none.csv': 'none\n' };

async function run(path, at, options) {
  const common = { leftOn: 1, rightOn: 'none', drop: 'none', compare: 'text', output: at('o.csv'), overwrite: true };
  const { notes } = await join([at(path), at('none.csv')], { ...common, ...options }).run();
  const [header, ...rows] = readFileSync(at('o.csv'), 'latin1').split('\n').slice(0, -1);
  const skipped = notes.map((note) => /ruled out (.*?)\./.exec(note)?.[1]).find(Boolean);
  return { header, rows: rows.sort(), skipped };
}

/** Returns the table's rows for which the condition is true, and what the report says was skipped. */
export const filtered = (path, at, leftWhere, options) => run(path, at, { type: 'left', leftWhere, ...options });

/** Returns the same rows, with nothing skipped, as a condition on a full join is applied to its result. */
export const filteredLate = (path, at, where, options) => run(path, at, { type: 'full', where, ...options });
