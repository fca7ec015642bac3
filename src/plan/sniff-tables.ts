// Looks at the start of a job's tables, and decides what takes all of them to decide.
import { shown } from '../base/text.js';
import { type SniffedTable, sniffTable } from '../formats/delimited/sniff.js';
import { isHdfs } from '../options/settings.js';
import type { Spec } from '../options/spec.js';
import type { TableInput } from './inputs.js';

/** Of two faulty files, the earlier table's is named, whichever is read first. No error waits for a pipe. */
export async function sniffTables(inputs: TableInput[], { tables }: Spec): Promise<SniffedTable[]> {
  // Files in HDFS each cost a JVM to look at, so only the first is; their headers are checked as they are read.
  const each = inputs.map(({ name, sources }, table) => sniffTable(name, sources, tables[table], !isHdfs(name)));
  const all = Promise.all(each);
  all.catch(() => {});
  for (const [table, { sources }] of inputs.entries())
    if (sources.every((source) => source.repeatable)) await each[table];
  return (await all).map((sniffed, table) => {
    if (!sniffed.names || !tables[table].headerIsImplied) return sniffed;
    const side = table === 0 ? 'left' : 'right';
    const note = `${inputs[table].name}: its first row was taken as a header: ${shown(sniffed.names.join(','))}. If it is data, give --no-${side}-header.`;
    return { ...sniffed, notes: [...sniffed.notes, note] };
  });
}
