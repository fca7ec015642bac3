// Finds a common type for values that are used together, such as the operands of a comparison or the branches of a
// `case`, and casts them to it. Text takes the type of the other values, so beside a number it is read as a number.
import { isWordForNull } from '../values/misfits.js';
import { FLOAT, isDated, isNumeric, isTemporal, TEXT, type Type } from './expression.js';
import { mistake } from './syntax.js';
import { asTime, type Context, converted, isLiteral, isText, kindIn, sampleOf, type Term, typeOf } from './terms.js';
import { checkTextOrder } from './text-order.js';
import { nameOfType } from './types.js';

export interface UnifyRules {
  /** True if the values will be ordered. If all of them are text, their type is then inferred from their first rows. */
  isOrdered?: boolean;
  /** True if one of the values becomes the result, so that they need one scale, and dates stay dates if they can. */
  isResult?: boolean;
  /** True if only the first value can become the result, as in `nullif`, so that a decimal keeps its scale. */
  keepsFirst?: boolean;
}

/**
 * Returns the type for a value that is computed from one of this type. It drops the exact column type, such as
 * `tinyint`.
 */
export const derived = ({ column, ...type }: Type): Type => type;

export async function unified(terms: Term[], context: Context, rules: UnifyRules): Promise<[Term[], Type]> {
  const typed = terms.map(typeOf).filter(({ kind }) => kind !== 'text' && kind !== 'null');
  const lead = typed.find(({ kind }) => kind === 'double') ?? typed[0];
  const like = lead ?? (rules.isOrdered ? await sampledKind(terms, context) : TEXT);
  const read: Term[] = [];
  for (const term of terms) read.push(isText(term) ? await readLike(term, like, context, rules) : term);
  const present = read.filter((term) => typeOf(term).kind !== 'null');
  const type = present.map(typeOf).reduce(
    (common, own, index) => {
      const wider = widened(common, own);
      if (wider) return wider;
      const remedy = 'Check the columns, or convert one of the values with cast(x as type).';
      throw mistake(
        present[index].span,
        `this is ${nameOfType(own)}, and it is used together with ${nameOfType(common)}`,
        remedy,
      );
    },
    derived(present.length > 0 ? typeOf(present[0]) : TEXT),
  );
  if (type.zoned) checkZones(present, context);
  const to = rules.isResult && !rules.keepsFirst ? type : { ...type, scale: undefined };
  // A date is held as its midnight, so it can be compared with a timestamp without a cast.
  const isReady = (term: Term) => !rules.isResult && !type.zoned && isDated(typeOf(term));
  const ready = read.map((term) => (isReady(term) ? term : converted(term, to, context)));
  return [ready, rules.keepsFirst ? derived(typeOf(ready[0])) : type];
}

/**
 * Infers one type for several text operands, from the first rows of the columns among them. Literal operands are
 * considered only if those rows are all null.
 */
async function sampledKind(terms: Term[], context: Context): Promise<Type> {
  const columns = terms.filter(({ sample }) => sample);
  if (columns.length === 0) return TEXT;
  const samplesOf = async (some: Term[]) =>
    (await Promise.all(some.map(sampleOf))).filter((cells) => !cells.every(isWordForNull));
  const own = await samplesOf(columns);
  const types = (own.length > 0 ? own : await samplesOf(terms)).map((cells) => kindIn(cells, context));
  const kind = types.length > 0 && types.every((type) => widened(type, types[0])) ? types[0] : TEXT;
  if (kind.kind === 'text') for (const column of columns) await checkTextOrder(column, context, terms);
  return kind;
}

function readLike(term: Term, like: Type, context: Context, { isResult }: UnifyRules): Term | Promise<Term> {
  if (isTemporal(like) && like.kind !== 'interval') return asTime(term, context, like, isResult);
  return converted(term, { kind: like.kind }, context);
}

function widened(a: Type, b: Type): Type | undefined {
  if (a.counts === 'months' || b.counts === 'months') return undefined;
  if (a.kind === 'decimal' && b.kind === 'decimal') {
    const scale = a.scale === undefined || b.scale === undefined ? undefined : Math.max(a.scale, b.scale);
    return { kind: 'decimal', scale, isInteger: a.isInteger && b.isInteger };
  }
  if (isNumeric(a) && isNumeric(b)) return FLOAT;
  if (a.kind !== b.kind && !(isDated(a) && isDated(b))) return undefined;
  const kind = a.kind === b.kind ? a.kind : 'timestamp';
  return { kind, zoned: a.zoned || b.zoned, hasNanos: a.hasNanos || b.hasNanos };
}

/**
 * Refuses to mix zoned times with a column of times that have no zone, unless --time-zone says what theirs is. A
 * literal with no zone is allowed, and is read in --time-zone or else in UTC.
 */
function checkZones(terms: Term[], { timeZone }: Context): void {
  const unzoned = terms.find((term) => !typeOf(term).zoned && !isLiteral(term));
  if (!unzoned || timeZone !== undefined) return;
  const remedy = 'Say where these times were taken, as in --time-zone UTC or --time-zone Europe/Paris.';
  throw mistake(unzoned.span, 'these times name no zone, and they are used together with times that do', remedy);
}
