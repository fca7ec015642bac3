import type { Scope } from '../base/scope.js';
import type { ByteText } from '../base/text.js';
import type { Reading } from '../formats/format.js';
import type { JoinSpec } from '../options/spec.js';
import { sideName } from '../rules/join-types.js';
import type { BoundTable } from './bound-table.js';
import { widthOf } from './measure-width.js';
import { outputOf } from './outputs.js';

/**
 * Returns the names of the columns in the file of a table's unmatched rows. A typed format needs names even if the
 * table has no header, and gets those that a typed result would have, such as `left_1`.
 */
export async function unmatchedNames(
  { input, sniffed }: BoundTable,
  side: number,
  spec: JoinSpec,
  reading: Reading,
  scope: Scope,
): Promise<ByteText[] | undefined> {
  const path = spec.tables[side].unmatchedPath;
  if (sniffed.names || path === undefined || !outputOf(sniffed, spec, path).isTyped) return sniffed.names;
  const length = await widthOf(side, sniffed, input, { ...spec, select: undefined }, reading, scope);
  return Array.from({ length }, (_, column) => `${sideName(side)}_${column + 1}`);
}
