// The documented columns of a join's result, written apart from src/.

const sideName = (table) => ['left', 'right'][table] ?? `table${table + 1}`;

export const tablesInResult = ({ tables, options }) =>
  ['semi', 'anti'].includes(options.type) ? tables.slice(0, 1) : tables;

function widthOf({ names, rows, key }, { coalesce }) {
  if (names) return names.length;
  return Math.max(1, ...(rows.length === 0 && coalesce ? key.map((c) => c + 1) : rows.map((row) => row.length)));
}

/** The columns of a rectangular result before --select, each as `{ table, column, name }`. */
export function allColumns(job) {
  const { options } = job;
  const columns = tablesInResult(job).flatMap((own, table) =>
    Array.from({ length: widthOf(own, options) }, (_, column) => ({ table, column })).filter(
      ({ column }) => !(options.coalesce && table > 0 && own.key.includes(column)),
    ),
  );
  return named(columns, job.tables);
}

/** Of the columns that share a name, the earliest table's keeps it. */
export function named(columns, tables) {
  const own = ({ table, column }) => tables[table].names?.[column] ?? `${sideName(table)}_${column + 1}`;
  return columns.map((cell) => {
    const twins = columns.filter((other) => own(other) === own(cell));
    const first = Math.min(...twins.map(({ table }) => table));
    const place = twins.filter(({ table }) => table !== first).indexOf(cell);
    return { ...cell, name: own(cell) + ['', '_right', '_right2', '_right3'][place + 1] };
  });
}

/** The header, if any, and a function from one row or null of each table to the result's cells. */
export function layoutOf(job, marker) {
  const { options, selected } = job;
  const tables = tablesInResult(job);
  const hasHeader = tables.some(({ names }) => names);
  if (!hasHeader && !selected && !options.pad && !options.coalesce) {
    return { cellsOf: (rows) => rows.flatMap((row) => row ?? [marker]) };
  }
  const columns = selected ?? allColumns(job);
  const cellOf = (rows, { table, column }) => {
    const part = options.coalesce ? tables[table].key.indexOf(column) : -1;
    if (part < 0) return rows[table]?.[column] ?? marker;
    const first = rows.findIndex(Boolean);
    return rows[first][tables[first].key[part]];
  };
  return {
    header: hasHeader ? columns.map(({ name }) => name) : undefined,
    cellsOf: (rows) => columns.map((column) => cellOf(rows, column)),
  };
}
