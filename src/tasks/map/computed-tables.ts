// Binds the conditions and computed keys of a mapper that is run by hand. Such a mapper reads no header and may not see
// a table's first rows. So columns go by number, and an expression has to say what kind of value each of them holds.
import { isDeepStrictEqual } from 'node:util';
import { usageError } from '../../base/errors.js';
import { NULL_CELL } from '../../base/escapes.js';
import { type ByteText, shown } from '../../base/text.js';
import { checkCondition, checkExpression } from '../../expressions/check.js';
import type { Expression, Scope } from '../../expressions/expression.js';
import {
  allOf,
  type ColumnSyntax,
  columnsIn,
  mistake,
  nodesOf,
  type Syntax,
  textOf,
} from '../../expressions/syntax.js';
import { CELLS } from '../../formats/spelling.js';
import type { JobTable, JoinJob } from '../../operators/job.js';
import { parseConditions, parsed } from '../../options/expressions.js';
import { parseColumn, splitPair } from '../../rules/column-items.js';
import { type ColumnRef, checkKeyLengths, isName, parseColumns } from '../../rules/columns.js';
import { type KeyPart, type KeyRules, keyPartOf } from '../../rules/keys.js';
import { rangesOf } from '../../rules/layout.js';
import { COMPUTED_PART } from '../wire.js';
import type { MapOptions } from './options.js';

const SIDES = ['left', 'right'] as const;

/**
 * Describes the two tables and the rules for keys, for a mapper whose options hold expressions. `plain` is the
 * description that a table would have without expressions.
 */
export async function computedTables(
  options: MapOptions,
  plain: JobTable,
  rules: KeyRules,
): Promise<Pick<JoinJob, 'tables' | 'rules'>> {
  const keys = SIDES.map((_, side) => keySyntaxOf(options, side));
  const isKeyGiven = SIDES.map((side) => (options[`${side}-on`] ?? options.on) !== undefined);
  const knowsBothKeys = options.side === undefined || isKeyGiven.every(Boolean);
  if (knowsBothKeys) checkKeyLengths(keys.map((key) => key.map(numberOf)));
  const tables: JobTable[] = [];
  for (const [side, key] of keys.entries()) {
    const name = `${SIDES[side]}-where` as const;
    tables.push(await tableOf(plain, key, parseConditions(options[name], `--${name}`)));
  }

  const computed = tables.map(({ computing }) => computing?.key ?? []);
  const parts = Array.from({ length: Math.max(...keys.map(({ length }) => length)) }, (_, part) =>
    keyPartFor(
      computed.map((key) => key[part]),
      keyPartOf(rules, part),
    ),
  );
  if (!knowsBothKeys && parts.some(({ scale }, part) => scale.kind !== keyPartOf(rules, part).scale.kind)) {
    throw usageError(
      "a key that is computed as a number or a time is compared by its value, which the other side's mapper has to know",
      'Give both --left-on and --right-on to both mappers, or cast the key to varchar.',
    );
  }
  return { tables, rules: { ...rules, parts } };
}

const numberOf = (part: Syntax): number => (part.kind === 'column' && !isName(part.name) ? part.name : COMPUTED_PART);

function keySyntaxOf(options: MapOptions, side: number): Syntax[] {
  const own = options[`${SIDES[side]}-on`];
  const option = own === undefined ? '--on' : `--${SIDES[side]}-on`;
  const ofSide = (item: ColumnRef): ColumnRef => {
    const [pair] = own === undefined && isName(item) ? splitPair(item) : [];
    return pair ? parseColumn(pair[side]) : item;
  };
  return parseColumns(own ?? options.on ?? '1', option)
    .map(ofSide)
    .map((item) => {
      const syntax = parsed(isName(item) ? item : `#${item + 1}`, option);
      if (columnsIn(syntax).length > 0) return syntax;
      throw mistake(syntax, 'this key reads no column', 'In an expression, write #3 for the third column.');
    });
}

async function tableOf(plain: JobTable, keySyntax: Syntax[], conditions: Syntax[]): Promise<JobTable> {
  const columns: number[] = [];
  const checked = (syntax: Syntax, check: typeof checkExpression) =>
    withoutFirstRows(syntax, (own, cells) =>
      (own === syntax ? check : checkExpression)(own, scopeOf(columns, plain.nullMarker, cells)),
    );
  const key = keySyntax.map(numberOf);
  const isComputed = key.includes(COMPUTED_PART);
  const where = conditions.length > 0 ? await checked(allOf(conditions), checkCondition) : undefined;
  const expressions: Expression[] = [];
  for (const part of isComputed ? keySyntax : []) expressions.push(await checked(part, checkExpression));
  if (!where && !isComputed) return { ...plain, key };
  const inputs = columns.map((column) => ({ ranges: rangesOf([column]), spelling: CELLS, filler: NULL_CELL }));
  const scanFields = [...inputs, ...plain.fields];
  const computing = { inputs: inputs.length, scanKey: isComputed ? [] : key, scanFields, where };
  return { ...plain, key, computing: isComputed ? { ...computing, key: expressions } : computing };
}

/**
 * Type-checks an expression twice: as if the table's first rows held text, and as if they held numbers. If the results
 * differ, two mappers could read the same expression differently, so it is refused.
 */
async function withoutFirstRows(syntax: Syntax, check: (syntax: Syntax, cells: ByteText[]) => Promise<Expression>) {
  const dependsOnRows = async (node: Syntax): Promise<boolean> =>
    !isDeepStrictEqual(await check(node, ['text']).catch(String), await check(node, ['1']).catch(String));
  if (!(await dependsOnRows(syntax))) return check(syntax, ['text']);
  let blamed = syntax;
  for (const node of nodesOf(syntax)) if (await dependsOnRows(node)) blamed = node;
  const column = textOf(columnsIn(blamed)[0]);
  throw mistake(
    blamed,
    "the kind of these values would have to be inferred from the table's first rows, which a mapper may not see",
    `Settle it with a cast, such as ${column}::double, ${column}::timestamp or ${column}::varchar.`,
  );
}

/**
 * Returns the scope through which the type checker of expressions looks up columns. It adds each column that is looked
 * up to `columns`, and gives `cells` as the sample values of every column.
 */
const scopeOf = (columns: number[], nullMarker: ByteText, cells: ByteText[]): Scope => ({
  column(syntax: ColumnSyntax) {
    const { name } = syntax;
    if (isName(name)) {
      const reason = `this names the column ${shown(name)}, but no header is read here`;
      throw mistake(syntax, reason, 'Give its number, as in #3, or use the mrjoin command.');
    }
    if (!columns.includes(name)) columns.push(name);
    return { input: columns.indexOf(name), nullMarker, sample: async () => cells };
  },
});

function scaleOf({ type: { kind, zoned = false } }: Expression): KeyPart['scale'] | undefined {
  if (kind === 'decimal' || kind === 'double') return { kind: 'number' };
  if (kind === 'interval') return { kind: 'duration' };
  return ['date', 'timestamp', 'time'].includes(kind) ? { kind: 'time', dated: kind !== 'time', zoned } : undefined;
}

/**
 * Decides how one part of the key is compared. As in `mrjoin join`, a part that either side computes as a number or a
 * time is compared by its value on both sides.
 */
function keyPartFor(sides: (Expression | undefined)[], asText: KeyPart): KeyPart {
  const scales = sides.map((expression) => expression && scaleOf(expression));
  const [scale, other = scale] = scales.filter((own) => own !== undefined);
  if (!scale) return asText;
  if (JSON.stringify(scale) !== JSON.stringify(other))
    throw usageError('the two keys are computed as different kinds of value', 'Cast one to the type of the other.');
  return { scale, columns: scales.map((own) => (own ? 'other type' : 'text')) };
}
