// Finds the different headers among the files of a table of text, for --union-by-name.
import type { Dialect } from '../../formats/delimited/dialect.js';
import { peekHead } from '../../formats/delimited/head.js';
import type { HeadRow } from '../../formats/delimited/head-rows.js';
import { headerOfPart } from '../../formats/delimited/header.js';
import type { ColumnRef } from '../../rules/columns.js';
import { type Origin, Source } from '../../storage/source.js';
import { readerOf } from '../row-finder.js';
import type { Question } from '../task-spec.js';
import { ExampleFinder, type Examples, mergedExamples } from './examples.js';
import type { Survey } from './survey.js';

/** The settings that are needed to find a file's header. */
export interface HeaderSearch {
  dialect: Dialect;
  key: ColumnRef[];
  skip: number;
  comment?: string;
  maxRowBytes: number;
}

export async function headerOfFile(source: Source, search: HeaderSearch): Promise<HeadRow | undefined> {
  const { dialect, key, skip, comment, maxRowBytes } = search;
  const head = await source.peekAt((reader) => peekHead(reader, skip, maxRowBytes, comment));
  return headerOfPart(head, { ...dialect, crEndsRows: undefined }, key);
}

export const headerSurvey: Survey<Question & HeaderSearch, Examples> = {
  async answer(search, parts) {
    const finder = new ExampleFinder();
    for await (const { label, file } of parts) {
      const { name, encoding } = label;
      const stored = readerOf(file as Origin);
      const source = new Source({ name, size: label.length, open: async () => stored }, encoding);
      await finder.add(name, async () => JSON.stringify([(await headerOfFile(source, search))?.text]));
      await stored.close();
    }
    return finder.examples;
  },
  merge: mergedExamples,
};
