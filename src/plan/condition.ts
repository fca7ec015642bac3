// What a job joins on, in words that a reader can check against what they meant.
import { type ByteText, fromByteText } from '../base/text.js';
import { nameOfTable } from '../rules/column-items.js';
import { sideName } from '../rules/join-types.js';
import { cellsOf, type Value } from '../rules/result-columns.js';
import type { TableInput } from './inputs.js';
import type { SniffedTable } from './sniffed.js';

/** A table is called what --as or its file's name says, or by its side where that would not tell it apart. */
export function tableLabels(inputs: TableInput[], aliases: (ByteText | undefined)[] = []): string[] {
  const names = inputs.map(
    ({ name }, table) => (aliases[table] && fromByteText(aliases[table])) || (nameOfTable(name) ?? ''),
  );
  const isTelling = (name: string) => /^\S+$/.test(name) && names.indexOf(name) === names.lastIndexOf(name);
  return names.map((name, table) => (isTelling(name) ? name : sideName(table)));
}

const columnName = ({ names = [], nested = [] }: SniffedTable, column: number): string =>
  fromByteText([...names, ...nested][column] || `${column + 1}`);

/** Such as `flights.dest`. A merged key goes by its first table. */
export function labelOf(value: Value, labels: string[], tables: { sniffed: SniffedTable }[]): string {
  const [{ table, column }] = cellsOf(value);
  return `${labels[table]}.${columnName(tables[table].sniffed, column)}`;
}

/** Such as `flights.dest = airports.faa`. `keys` has each input's. */
export const joinCondition = (keys: Value[][], labels: string[], tables: { sniffed: SniffedTable }[]): string =>
  keys[0].map((_, part) => keys.map((key) => labelOf(key[part], labels, tables)).join(' = ')).join(' and ');

export function edgeCondition(input: TableInput, sniffed: SniffedTable): string {
  const [name] = tableLabels([input]).map((own) => (own === sideName(0) ? 'edges' : own));
  const [child, parent] = sniffed.key.map((column) => `${name}.${columnName(sniffed, column)}`);
  return `${parent} (parent) = ${child} (child)`;
}
