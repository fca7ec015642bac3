// This module has the type rules for the operators + - * / % and for the unary minus.
import { MOST_DECIMAL_DIGITS } from '../formats/typed/types.js';
import { FLOAT, INTEGER, isDated, isNumeric, isTemporal, type Type } from './expression.js';
import { type CallSyntax, mistake } from './syntax.js';
import {
  asNumber,
  asTime,
  type Context,
  converted,
  isText,
  kindIn,
  nullOf,
  sampleOf,
  type Term,
  termOf,
  typeOf,
} from './terms.js';
import { nameOfType } from './types.js';
import { derived, unified } from './unify.js';

export function checkNegation(syntax: CallSyntax, [operand]: Term[], context: Context): Term {
  const value = typeOf(operand).kind === 'interval' ? operand : asNumber(operand, context);
  return termOf('negate', derived(typeOf(value)), [value], syntax, context);
}

export async function checkArithmetic(syntax: CallSyntax, operands: Term[], context: Context): Promise<Term> {
  const [a, b] = '+-'.includes(syntax.name) ? await withTimesRead(syntax.name, operands, context) : operands;
  if (isTemporal(typeOf(a)) || isTemporal(typeOf(b))) return onTimes(syntax, a, b, context);
  const isDouble = syntax.name === '/' || [a, b].some((term) => typeOf(term).kind === 'double');
  const args = [a, b].map((term) => {
    const number = isText(term) && isDouble ? term : asNumber(term, context);
    return isDouble ? converted(number, FLOAT, context) : number;
  });
  const [first, second] = args.map(typeOf);
  return termOf(syntax.name, isDouble ? FLOAT : decimalResult(syntax, first, second), args, syntax, context);
}

function decimalResult(syntax: CallSyntax, a: Type, b: Type): Type {
  if (a.scale === undefined || b.scale === undefined) return { kind: 'decimal' };
  const scale = syntax.name === '*' ? a.scale + b.scale : Math.max(a.scale, b.scale);
  if (scale <= MOST_DECIMAL_DIGITS) return { kind: 'decimal', scale, isInteger: a.isInteger && b.isInteger };
  const remedy = 'Round the operands first, or compute with doubles, as in cast(x as double).';
  throw mistake(syntax, `the result would have more than ${MOST_DECIMAL_DIGITS} digits after its point`, remedy);
}

/**
 * Casts the text operands of + or - to times where that is meant: if their first rows hold times, or if the other
 * operand makes sense only with a time.
 */
async function withTimesRead(sign: string, operands: Term[], context: Context): Promise<Term[]> {
  const kinds = await Promise.all(
    operands.map(async (term) => (isText(term) ? kindIn(await sampleOf(term), context) : typeOf(term))),
  );
  return Promise.all(
    operands.map((term, index) => {
      const [own, other] = [kinds[index], kinds[1 - index]];
      if (!isText(term)) return term;
      if (isTemporal(own)) return asTime(term, context, own, other.kind !== 'interval' && other.kind !== 'timestamp');
      if (other.kind === 'interval') return asTime(term, context);
      const isOtherEnd = sign === '-' && isTemporal(other) && (index === 0 || own.kind === 'text');
      return isOtherEnd ? asTime(term, context, other, true) : term;
    }),
  );
}

async function onTimes(syntax: CallSyntax, left: Term, right: Term, context: Context): Promise<Term> {
  const { name } = syntax;
  const rankOf = (term: Term) => (typeOf(term).kind === 'interval' ? 1 : isTemporal(typeOf(term)) ? 2 : 0);
  const [a, b] = '+*'.includes(name) && rankOf(right) > rankOf(left) ? [right, left] : [left, right];
  const [first, second] = [typeOf(a), typeOf(b)];
  if (first.kind === 'null' || second.kind === 'null') return nullOf({ kind: 'null' }, syntax);
  const result = (type: Type, args = [a, b]) => termOf(name, type, args, syntax, context);
  const hasNanos = first.hasNanos || second.hasNanos;

  if (!'+-'.includes(name)) {
    const isScalable = name !== '%' && (first.counts !== 'months' || (name === '*' && second.isInteger));
    const counts = name === '*' && second.isInteger ? first.counts : undefined;
    if (first.kind === 'interval' && isScalable) return result({ kind: 'interval', counts }, [a, asNumber(b, context)]);
  } else if (first.kind === 'interval') {
    const counts = first.counts === second.counts ? first.counts : undefined;
    const mixesMonths = !counts && [first.counts, second.counts].includes('months');
    if (second.kind === 'interval' && !mixesMonths) return result({ kind: 'interval', counts, hasNanos });
  } else if (second.kind === 'interval') {
    if (isDated(first)) return result({ kind: 'timestamp', zoned: first.zoned, hasNanos });
    if (first.kind === 'time' && second.counts !== 'months') return result({ ...derived(first), hasNanos });
  } else if (first.kind === 'date' && (isNumeric(second) || second.kind === 'text')) {
    return result({ kind: 'date' }, [a, converted(b, INTEGER, context)]);
  } else if (name === '-' && isTemporal(first) && isTemporal(second)) {
    const [ends, { kind }] = await unified([a, b], context, { isResult: true });
    return result(kind === 'date' ? INTEGER : { kind: 'interval', hasNanos }, ends);
  }
  const reason = `${name} does not work on ${nameOfType(typeOf(left))} and ${nameOfType(typeOf(right))}`;
  throw mistake(syntax, reason, 'Add one interval at a time to a time, as in: ts + interval 1 month + interval 3 day.');
}
