// Guesses which of a table's partition folders are wanted, before any file has been opened.
//
// The guess uses every condition that seems to read only partition columns. Until the tables have been sniffed, such a
// name might still turn out to mean a column inside the files, or a column of another table. So `plan-skipping.ts`
// checks the guess later.
import { JoinError } from '../../base/errors.js';
import { NULL_CELL } from '../../base/escapes.js';
import { checkCondition } from '../../expressions/check.js';
import type { Input } from '../../expressions/expression.js';
import { type ColumnSyntax, columnsIn, conjunctsOf, type Syntax } from '../../expressions/syntax.js';
import { partitionValues } from '../../formats/folder/partitions.js';
import { constantBounds } from '../../formats/typed/bounds.js';
import { folderOf } from '../../formats/typed/logged.js';
import { mayBeTrue, outcomesOf } from '../../operators/skipping/outcomes.js';
import { columnsNamed, isName } from '../../rules/columns.js';
import type { Source } from '../../storage/source.js';
import type { TimeOptions } from '../../values/times.js';
import { firstOfPartition, partitionColumns } from '../folders.js';
import type { TableInput } from '../inputs.js';

export async function guessWantedFiles(input: TableInput, conditions: Syntax[], times: TimeOptions): Promise<Source[]> {
  const names = partitionColumns(input);
  // A name may start with that of its table, as in `left.day`.
  const placeOf = ({ name }: ColumnSyntax): number | undefined =>
    isName(name) ? [name, name.replace(/^[^.]*\./, '')].flatMap((own) => columnsNamed(own, names))[0] : undefined;
  const usable = conditions
    .flatMap(conjunctsOf)
    .filter((condition) => columnsIn(condition).every((column) => placeOf(column) !== undefined));
  if (usable.length === 0) return input.sources;

  const folders = [...new Set(input.sources.map(({ name }) => folderOf(name)))];
  let wanted = folders.map((folder) => ({ folder, values: partitionValues(folder, names) }));
  const column = (syntax: ColumnSyntax): Input => {
    const place = placeOf(syntax) as number;
    return {
      input: place,
      nullMarker: NULL_CELL,
      sample: async () => firstOfPartition(input, names[place], NULL_CELL).cells,
    };
  };
  for (const condition of usable) {
    try {
      const test = outcomesOf(
        await checkCondition(condition, { ...times, column }),
        names.map(() => undefined),
      );
      wanted = wanted.filter(({ values }) => mayBeTrue(test(values.map(constantBounds))));
    } catch (error) {
      // A faulty condition is ignored here. The planner reports the error when it binds the condition.
      if (!(error instanceof JoinError)) throw error;
    }
  }
  const kept = new Set(wanted.map(({ folder }) => folder));
  return input.sources.filter(({ name }) => kept.has(folderOf(name)));
}
