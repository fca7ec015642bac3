// The fastest Python packages that read and write workbooks. Polars does their joins.
import { execFileSync } from 'node:child_process';
import { isOnPath } from '../run/programs';
import type { Command, Peer } from '../workloads/workload';
import { timedPython } from './python';

/** The Python that has these packages. `install-peers` makes it. */
const EXCEL_PYTHON = 'mrjoin-peers-excel';

const peer = (id: string, name: string): Peer => ({
  id,
  name,
  programs: [EXCEL_PYTHON],
  versionArguments: ['-c', `import importlib.metadata as m; print(m.version('${id}'))`],
});

export const FASTEXCEL = peer('fastexcel', 'Polars with fastexcel');
export const JETXL = peer('jetxl', 'Polars with jetxl');
export const RUSTPY = peer('rustpy-xlsxwriter', 'Polars with rustpy-xlsxwriter');

export function timedWithPolars(threads: number, modules: string, work: string[]): Command {
  const setUp = ['import os', `os.environ.update(POLARS_MAX_THREADS='${threads}')`, `import polars as pl, ${modules}`];
  const { argv, ...command } = timedPython(setUp, work);
  return { ...command, argv: [EXCEL_PYTHON, ...argv.slice(1)] };
}

/** Runs an expression that uses Polars, to make or to check a workbook. */
export function runPolars(expression: string): void {
  if (!isOnPath(EXCEL_PYTHON)) throw new Error(`Workbooks need ${EXCEL_PYTHON}. Run scripts/bench/install-peers.`);
  execFileSync(EXCEL_PYTHON, ['-c', `import polars as pl; ${expression}`]);
}

/** Saves a workbook's rows as CSV, as calamine reads them. One writer stores a date as a timestamp at midnight. */
export const saveAsCsv = (workbook: string, csv: string): void =>
  runPolars(`pl.read_excel('${workbook}').write_csv('${csv}', datetime_format='%Y-%m-%d')`);
