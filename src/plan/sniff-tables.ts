// Opens all the tables of a join, and compares their first rows to decide which have headers and where their keys are.

import { isUtf8 } from 'node:buffer';
import { JoinError } from '../base/errors.js';
import type { ByteText } from '../base/text.js';
import { isCsv } from '../formats/delimited/dialect.js';
import type { HeadRow } from '../formats/delimited/head-rows.js';
import { optionFor } from '../formats/delimited/remedies.js';
import { unionOfNames } from '../formats/folder/match-columns.js';
import { isTypedName } from '../formats/registry.js';
import type { Spec, TableSpec } from '../options/spec.js';
import { type ColumnRef, columnsNamed, isName } from '../rules/columns.js';
import { checkEdgeList, withEdgeHeader } from './edge-columns.js';
import { checkPaddedKeys, roundedKeyNotes } from './false-rows.js';
import { type FirstRows, firstRowsOf, namesOf } from './first-rows.js';
import type { TableInput } from './inputs.js';
import { withKeyAdvice } from './key-advice.js';
import { checkKeys, withHeadersFound } from './key-choice.js';
import { openTable } from './open-table.js';
import type { OpenedTable, SniffedTable } from './sniffed.js';
import { strayLineNotes } from './stray-lines.js';

export type { SniffedTable };

export async function sniffTables(inputs: TableInput[], spec: Spec): Promise<SniffedTable[]> {
  const given = spec.tables.map(
    (table, index): TableSpec => (spec.kind === 'join' ? { ...table, side: index === 0 ? 'left' : 'right' } : table),
  );
  const opened = await openTables(inputs, given);
  const said = opened.map(({ options }) => options);
  const tables = firstRowsOf(
    opened.map(({ start }) => start),
    said,
  );
  const advised = <T>(decide: () => T) => withKeyAdvice(inputs, opened, spec, decide);
  const options =
    spec.kind === 'join' ? await advised(() => withHeadersFound(tables, spec)) : [withEdgeHeader(tables[0])];
  const sniffed = opened.map((table, index) => table.sniff(options[index]));
  checkEncodings(tables, sniffed);
  if (spec.kind === 'join') await advised(() => checkKeys(tables, sniffed, spec));
  else checkEdgeList(tables[0], sniffed[0]);
  if (!given.some(({ keyIsComputed }) => keyIsComputed)) checkPaddedKeys(tables, sniffed, spec);
  return sniffed.map((table, index) => ({
    ...table,
    writesHeader: said[index].header || (table.typed !== undefined && table.names !== undefined),
    notes: [
      ...table.notes,
      ...strayLineNotes(tables, sniffed, index, spec),
      ...roundedKeyNotes(tables[index].start.file, table),
    ],
  }));
}

/**
 * Returns a function that tells whether the table has a column of a given name, for use before the key is known. The
 * table is opened on the first call. It is opened again only for a name that occurs in its first lines but not in its
 * top row, as the header may lie below a title.
 */
export function columnTester(input: TableInput, options: TableSpec): (name: ByteText) => Promise<boolean> {
  let top: Promise<{ names: ByteText[]; head?: string }> | undefined;
  const readTop = async () => {
    const opened = await openTable(input, { ...options, key: [0] }).catch(() => undefined);
    const names = await (async () => (opened ? topNames(opened) : likelyNames(input, options)))().catch(() => []);
    const head = isTypedName(input.format) ? undefined : opened?.start.head.toString('latin1').toLowerCase();
    return { names, head };
  };
  const test = async (name: ByteText): Promise<boolean> => {
    top ??= readTop();
    const { names, head } = await top;
    if (columnsNamed(name, names).length > 0) return true;
    // The header may lie below a title, where sniffing finds it only if it is told to look for this name. That search
    // is slow, so it is skipped if the first lines lack the name.
    if (head !== undefined && !mayBeIn(head, name)) return false;
    return columnsNamed(name, await likelyNames(input, options, [name]).catch(() => [])).length > 0;
  };
  const answers = new Map<ByteText, Promise<boolean>>();
  return (name) => {
    const answer = answers.get(name) ?? test(name);
    answers.set(name, answer);
    return answer;
  };
}

/**
 * Tells whether text in lower case may contain a column's name. Spaces, quotes, backslashes and letters beyond ASCII
 * may be spelled differently in a file, so only the name's other characters are looked for.
 */
const mayBeIn = (text: string, name: ByteText): boolean =>
  (name.match(/[!#-[\]-~]+/g) ?? []).every((word) => text.includes(word.toLowerCase()));

const topNames = ({ start, options, folderNames = [] }: OpenedTable): ByteText[] =>
  unionOfNames([namesOf(firstRowsOf([start], [options])[0]), folderNames]);

/** Returns the names that a table has, or would have if its top row were a header. Its key need not be known. */
export async function likelyNames(input: TableInput, options: TableSpec, key: ColumnRef[] = [0]): Promise<ByteText[]> {
  // Opening the table may fail because its separator can't be told from its rows, as on standard input. It is then
  // opened again with the key's column names, which may show which separator is right.
  const opened = await openTable(input, { ...options, key }).catch((error) => {
    if (key.some(isName) || !options.key.some(isName)) throw error;
    return openTable(input, options);
  });
  return topNames(opened);
}

/** Judges whether the table's top row looks like a header, for a job that has no key name to find a header by. */
export async function headerVerdict(input: TableInput, options: TableSpec) {
  const { start, options: said } = await openTable(input, { ...options, key: [0] });
  return { ...firstRowsOf([start], [said])[0], isCsv: isCsv(start.dialect.delimiter) };
}

/**
 * Opens all the tables concurrently. If several files fail, the error of the one listed first is thrown, whichever
 * failed sooner. Pipes are not waited for in that order, as a stalled pipe would hold up another table's error.
 */
async function openTables(inputs: TableInput[], options: TableSpec[]): Promise<OpenedTable[]> {
  const each = inputs.map((input, table) => openTable(input, options[table]));
  const all = Promise.all(each);
  all.catch(() => {});
  for (const [table, { sources }] of inputs.entries()) {
    if (!sources.every((source) => source.repeatable)) continue;
    const opened = await each[table];
    // A key that is given by name is looked up at once, so that an unknown name is reported without waiting for other
    // tables.
    if (options[table].key.some(isName)) opened.sniff(opened.options);
  }
  return all;
}

/** Refuses to join UTF-8 with another encoding. Keys are compared as bytes, so the same word would not match. */
function checkEncodings(tables: FirstRows[], sniffed: SniffedTable[]): void {
  const isBeyondAscii = ({ text }: HeadRow): boolean => /[\x80-\xff]/.test(text);
  const isForeign = ({ text }: HeadRow): boolean => !isUtf8(Buffer.from(text, 'latin1'));
  const rows = sniffed.map(({ header, sample }) => [...(header ? [header] : []), ...sample].filter(isBeyondAscii));
  const foreign = rows.map((own) => own.find(isForeign));
  const odd = foreign.findIndex(Boolean);
  const unicode = rows.findIndex((own, index) => own.length > 0 && !foreign[index]);
  if (odd < 0 || unicode < 0) return;
  const option = optionFor(tables[odd].options.side, 'encoding');
  throw new JoinError(
    'BAD_FILE',
    `this line is not UTF-8, but ${tables[unicode].start.file} is, so the same word would not match`,
    `Give the encoding that this file was saved in, such as ${option} windows-1252 or ${option} gbk.`,
    { file: tables[odd].start.file, line: foreign[odd]?.line },
  );
}
