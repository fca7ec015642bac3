// Finds the different schemas among the files of a Parquet or an Avro table, and adds up the files' sizes.
import { tmpdir } from 'node:os';
import { Scope } from '../../base/scope.js';
import type { ByteText } from '../../base/text.js';
import { type SelfDescribing, TYPED_FORMATS } from '../../formats/registry.js';
import { looseName } from '../../rules/columns.js';
import { type Origin, Source } from '../../storage/source.js';
import type { Question } from '../task-spec.js';
import { ExampleFinder, type Examples, mergedExamples } from './examples.js';
import type { Survey } from './survey.js';

export interface SchemaQuestion extends Question {
  kind: 'schemas';
  formatName: SelfDescribing;
}

export interface Schemas {
  examples: Examples;
  rowCount: number;
  /** About how many bytes each column's values take as text, by the column's name as `looseName` normalises it. */
  textBytes: [ByteText, number][];
}

function addTo(sums: Map<ByteText, number>, name: ByteText, bytes: number): void {
  sums.set(name, (sums.get(name) ?? 0) + bytes);
}

export const schemaSurvey: Survey<SchemaQuestion, Schemas> = {
  answer: ({ formatName, maxRowBytes, tuning }, parts) =>
    Scope.run(tmpdir(), {}, async (scope) => {
      const { sniff } = TYPED_FORMATS[formatName].load();
      const [finder, sizes] = [new ExampleFinder(), new Map<ByteText, number>()];
      let rows = 0;
      for await (const { label, file } of parts) {
        await finder.add(label.name, async () => {
          const table = await sniff([new Source(file as Origin)], { maxRowBytes, tuning, scope });
          const columns = [...table.columns, ...(table.nested ?? [])];
          rows += table.rowCount;
          for (const [place, { name }] of columns.entries()) addTo(sizes, looseName(name), table.textBytes[place]);
          return JSON.stringify([columns, table.columns.length]);
        });
      }
      return { examples: finder.examples, rowCount: rows, textBytes: [...sizes] };
    }),

  merge(earlier, later) {
    const sizes = new Map(earlier.textBytes);
    for (const [name, bytes] of later.textBytes) addTo(sizes, name, bytes);
    const examples = mergedExamples(earlier.examples, later.examples);
    return { examples, rowCount: earlier.rowCount + later.rowCount, textBytes: [...sizes] };
  },
};
