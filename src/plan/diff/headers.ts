// Decides whether the tables of a diff have headers, where no option says so and the key has no name.
import { JoinError } from '../../base/errors.js';
import { type ByteText, shown } from '../../base/text.js';
import type { JoinSpec, TableSpec } from '../../options/spec.js';
import { type ColumnRef, columnsNamed, isName, looseName } from '../../rules/columns.js';
import { namesOf } from '../first-rows.js';
import type { TableInput } from '../inputs.js';
import { headerVerdict } from '../sniff-tables.js';

export interface FoundHeader {
  options: TableSpec;
  /**
   * The table's first column. It is given by name where possible, since a name lets the sniffer find a header below
   * title lines.
   */
  firstColumn: ColumnRef;
  /** A note for the report that the header was guessed. If that line is really data, a change in it would go unseen. */
  note?: string;
}

/**
 * Decides for each table whether its first line is a header. It is one if it looks like one, if it has a name that an
 * option mentions, or if it has the other table's names. In CSV, two first lines with the same cells are headers too,
 * unless they look like data.
 */
export async function findHeaders(inputs: TableInput[], spec: JoinSpec): Promise<FoundHeader[]> {
  const tables = spec.tables.map((own) =>
    own.headerIsImplied ? { ...own, header: false, headerIsImplied: false } : own,
  );
  const judged = await Promise.all(inputs.map((input, table) => headerVerdict(input, tables[table])));
  const names = judged.map((own) => new Set(namesOf(own).map(looseName)));
  const shared = [...names[0]].filter((name) => name !== '' && names[1].has(name)).length;
  const areSame = names.every((own) => own.size === shared + Number(own.has('')));
  const isOpen = judged.map(({ options, top }) => !options.header && options.headerSaid === undefined && !!top);
  const mentioned = spec.mentioned.filter(isName).map(looseName);
  const isSure = judged.map(
    ({ options, verdict }, table) =>
      verdict === 'header' || options.names !== undefined || mentioned.some((name) => names[table].has(name)),
  );
  const hasNames = judged.map(({ verdict, isCsv }, table) => {
    if (isSure[table] || !isOpen[table]) return isSure[table];
    if (isSure[1 - table]) return areSame || (verdict === 'unclear' && shared > 0);
    return isCsv && areSame && judged.every((own) => own.verdict === 'unclear');
  });

  return judged.map(({ start, top }, table) => {
    const isGuessed = isOpen[table] && hasNames[table];
    if (isGuessed && top && isOpen[1 - table] && !hasNames[1 - table]) {
      throw new JoinError(
        'BAD_FILE',
        `this line looks like a header, but the first line of ${judged[1 - table].start.file} does not: ${shown(top.text)}`,
        `Give --header if both tables have one, --no-header if neither has, or --${table === 0 ? 'left' : 'right'}-header with --no-${table === 0 ? 'right' : 'left'}-header.`,
        { file: start.file, line: top.line },
      );
    }
    const isDoubtful = table === 0 && isGuessed && top && !isSure.includes(true);
    const other = judged[1].top;
    // The tables' first lines differ in letter case or spaces. If they are really data, taking them for headers would
    // hide that difference from the diff, so the user has to say which they are.
    if (isDoubtful && other && top.cells.some((cell) => !other.cells.includes(cell))) {
      throw new JoinError(
        'BAD_FILE',
        `the first lines may be headers or rows that differ: ${shown(top.text)} and ${shown(other.text)}`,
        'Give --header if they are headers, or --no-header if they are data.',
        { file: start.file, line: top.line },
      );
    }
    return {
      note: isDoubtful
        ? `the first lines were taken for headers, as both have the words of ${shown(top.text)}. If they are data, give --no-header.`
        : undefined,
      options: isGuessed ? { ...tables[table], header: true } : tables[table],
      firstColumn: (isGuessed && top && distinctFirst(top.cells)) || 0,
    };
  });
}

const distinctFirst = (names: ByteText[]): ByteText | undefined =>
  names[0].trim() !== '' && columnsNamed(names[0], names).length === 1 ? names[0] : undefined;
