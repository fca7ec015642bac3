// Decides whether the tables of a cross join have headers. Such a join has no key whose name would say so.
import { JoinError } from '../base/errors.js';
import { shown } from '../base/text.js';
import { withHeaderImplied } from '../options/chain-spec.js';
import type { TableSpec } from '../options/spec.js';
import type { TableInput } from './inputs.js';
import { headerVerdict } from './sniff-tables.js';

/**
 * Returns the tables' options with their headers decided. If one table clearly has a header, the others are taken to
 * have one too. If no table's first line is clearly a header or clearly data, a CSV file is refused, as CSV usually has
 * a header.
 */
export async function withHeadersGuessed(inputs: TableInput[], tables: TableSpec[]): Promise<TableSpec[]> {
  const judged = await Promise.all(inputs.map((input, table) => headerVerdict(input, tables[table])));
  const isOpen = (table: number): boolean => !tables[table].header && tables[table].headerSaid === undefined;
  if (judged.some(({ verdict }, table) => isOpen(table) && verdict === 'header')) {
    return tables.map((own, table) =>
      isOpen(table) && judged[table].verdict === 'header' ? { ...own, header: true } : withHeaderImplied(own),
    );
  }
  const unclear = judged.find(({ verdict, isCsv }, table) => isOpen(table) && isCsv && verdict === 'unclear');
  if (!unclear?.top || judged.some(({ verdict }, table) => isOpen(table) && verdict === 'data')) return tables;
  throw new JoinError(
    'BAD_FILE',
    `this line may be a header or a row, and a cross join has no key to tell by: ${shown(unclear.top.text)}`,
    'Give --header if the tables have headers, or --no-header if their first lines are data.',
    { file: unclear.start.file, line: unclear.top.line },
  );
}
