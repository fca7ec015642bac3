// What a job joins on, in words that a reader can check against what they meant.
import { fromByteText } from '../base/text.js';
import type { SniffedTable } from '../formats/delimited/sniff.js';
import { sideName } from '../rules/join-types.js';
import type { TableInput } from './inputs.js';

/** A table is called by its file's name up to the first dot, or by its side where that would not tell it apart. */
function tableNames(inputs: TableInput[]): string[] {
  const names = inputs.map(({ name }) => /([^/.]*)[^/]*\/*$/.exec(name)?.[1] ?? '');
  const isTelling = (name: string) => /^[^\s*?[{]+$/.test(name) && names.indexOf(name) === names.lastIndexOf(name);
  return names.map((name, table) => (isTelling(name) ? name : sideName(table)));
}

const columnName = ({ names }: SniffedTable, column: number): string =>
  fromByteText(names?.[column] || `${column + 1}`);

/** Such as `flights.dest = airports.faa`. */
export function joinCondition(inputs: TableInput[], sniffed: SniffedTable[]): string {
  const names = tableNames(inputs);
  const equality = (part: number): string =>
    sniffed.map((own, table) => `${names[table]}.${columnName(own, own.key[part])}`).join(' = ');
  return sniffed[0].key.map((_, part) => equality(part)).join(' and ');
}

export function edgeCondition(input: TableInput, sniffed: SniffedTable): string {
  const [name] = tableNames([input]).map((own) => (own === sideName(0) ? 'edges' : own));
  const [child, parent] = sniffed.key.map((column) => `${name}.${columnName(sniffed, column)}`);
  return `${parent} (parent) = ${child} (child)`;
}
