// Defines the type checker's working form of a subexpression, called a term, and the rules for casting one. A text
// column has no declared type, so where a number or a time may be meant, its type is inferred from a sample of its
// first rows.
import { JoinError } from '../base/errors.js';
import { type ByteText, fromByteText, toByteText } from '../base/text.js';
import { isWordForNull } from '../values/misfits.js';
import { isNumber } from '../values/numbers.js';
import { type TimeOptions, timeParserOf } from '../values/times.js';
import {
  type Expression,
  isDated,
  isNumeric,
  isTemporal,
  NUMBER,
  type Scope,
  TEXT,
  TIMESTAMP,
  type Type,
} from './expression.js';
import { mistake, type Span, textOf } from './syntax.js';
import { parseLooseTime } from './times.js';
import { nameOfType } from './types.js';

export interface Term {
  expression: Expression;
  span: Span;
  /**
   * Returns the subexpression's values in the first rows, trimmed and without nulls. This method exists only for text
   * that comes from columns, either unchanged or through a cleaning function such as `trim`.
   */
  sample?(): Promise<ByteText[]>;
}

/** The options and helpers that the type checker passes to the type rules of operators and functions. */
export interface Context extends TimeOptions {
  /** Folds a constant: returns a literal in place of an expression whose arguments are all literals. */
  fold(expression: Expression, span: Span): Expression;
  note?: Scope['note'];
}

export const typeOf = (term: Term): Type => term.expression.type;

export const isText = (term: Term): boolean => typeOf(term).kind === 'text';

export const isLiteral = (term: Term): boolean => term.expression.op === 'literal';

const LONGEST_LABEL = 60;

export function labelOf(span: Span): ByteText {
  const text = fromByteText(textOf({ ...span, end: Math.min(span.end, span.start + 4 * LONGEST_LABEL) }));
  return toByteText((text.length > LONGEST_LABEL ? `${text.slice(0, LONGEST_LABEL)}…` : text).replace(/\s+/g, ' '));
}

export function termOf(op: string, type: Type, args: Term[], span: Span, context: Context, more?: Partial<Expression>) {
  const needsZone = type.zoned || args.some((arg) => typeOf(arg).zoned) || more?.cause === 'sampled';
  const timeZone = needsZone ? context.timeZone : undefined;
  const expression = { op, type, args: args.map((arg) => arg.expression), label: labelOf(span), timeZone, ...more };
  return { expression: context.fold(expression, span), span } as Term;
}

export const nullOf = (type: Type, span: Span): Term => ({ expression: { op: 'literal', type, args: [] }, span });

/** Runs a check, and turns any `JoinError` from it into one that shows the expression with carets under the span. */
export function withCaret<Result>(span: Span, check: () => Result): Result {
  try {
    return check();
  } catch (error) {
    throw error instanceof JoinError ? mistake(span, error.reason, error.remedy) : error;
  }
}

export function wrongType(term: Term, wanted: string): JoinError {
  const remedy = 'Check the expression, or convert the value with cast(x as type).';
  return mistake(term.span, `this is ${nameOfType(typeOf(term))}, where ${wanted} is needed`, remedy);
}

function canConvert(from: Type, to: Type): boolean {
  if (from.counts === 'months') return false;
  if (from.kind === to.kind || from.kind === 'text' || to.kind === 'text') return true;
  if (from.kind === 'timestamp' && to.kind === 'time') return true;
  return (isDated(from) && isDated(to)) || (!isTemporal(from) && !isTemporal(to));
}

/** Casts a subexpression to a type. An implicit cast, which has no `cause`, is left out if it would change no value. */
export function converted(term: Term, to: Type, context: Context, cause?: Expression['cause'], span = term.span): Term {
  const from = typeOf(term);
  if (from.kind === 'null') return nullOf(to, span);
  const isSameScale = to.scale === undefined || to.scale === from.scale;
  if (!cause && from.kind === to.kind && isSameScale && !from.zoned === !to.zoned) return term;
  if (!canConvert(from, to)) {
    const remedy = 'Between numbers and times, use epoch_ms or to_timestamp. Months can only be added to a time.';
    throw mistake(span, `${nameOfType(from)} cannot be converted to ${nameOfType(to)}`, remedy);
  }
  const timeFormat = from.kind === 'text' && isTemporal(to) ? context.timeFormat : undefined;
  // A literal in ISO 8601 means the same under any --time-format.
  const isIso = isLiteral(term) && /^\d{4}-\d\d-\d\d|^\d\d:\d\d/.test(term.expression.text ?? '');
  return termOf('cast', to, [term], span, context, { cause, timeFormat: isIso ? undefined : timeFormat });
}

/**
 * Returns sample values of a text subexpression: a column's first rows, or a literal itself. Computed text may have
 * none.
 */
export async function sampleOf(term: Term): Promise<ByteText[]> {
  const { op, text } = term.expression;
  return (await term.sample?.()) ?? (op === 'literal' && text !== undefined ? [text.trim()] : []);
}

/** Returns the type of the times among some cells, and how many of the cells are times. */
function timesIn(cells: ByteText[], context: Context): { type: Type; count: number } {
  const parse = context.timeFormat === undefined ? parseLooseTime : timeParserOf(context);
  const times = cells.flatMap((cell) => parse(cell) ?? []);
  const dated = times.filter(({ date }) => date).length;
  const zoned = times.filter(({ offset }) => offset !== undefined).length;
  const hasClocks = times.length === 0 || times.some(({ clock }) => clock);
  const type: Type = {
    kind: 2 * dated < times.length ? 'time' : hasClocks ? 'timestamp' : 'date',
    zoned: context.timeZone === undefined ? 2 * zoned > times.length : zoned > 0,
    hasNanos: times.some(({ clock }) => (clock?.fraction.length ?? 0) > 6),
  };
  return { type, count: times.length };
}

/**
 * Infers a type from sampled cells: a number or a time if at least half of them are one, and otherwise text. A stray
 * cell among numbers thus fails later, with its line, and does not turn the column into text. Words such as n/a are not
 * counted.
 */
export function kindIn(sample: ByteText[], context: Context): Type {
  const cells = sample.filter((cell) => !isWordForNull(cell));
  if (cells.length === 0) return TEXT;
  if (2 * cells.filter(isNumber).length >= cells.length) return NUMBER;
  const { type, count } = timesIn(cells, context);
  return 2 * count >= cells.length ? type : TEXT;
}

/**
 * Casts a text subexpression to the time type that its first rows suggest, or to `like` if they suggest none. Unless
 * `keepsDates` is set, dates become timestamps at midnight, so that later rows may have a time of day.
 */
export async function asTime(term: Term, context: Context, like = TIMESTAMP, keepsDates = false): Promise<Term> {
  if (!isText(term) && typeOf(term).kind !== 'null') return term;
  const { type, count } = timesIn(await sampleOf(term), context);
  const found = count > 0 && (type.kind === 'time') === (like.kind === 'time') ? type : undefined;
  const { kind, zoned, hasNanos } = found ?? like;
  const to: Type = { kind: kind === 'date' && !keepsDates ? 'timestamp' : kind, zoned, hasNanos };
  return converted(term, to, context, found && !isLiteral(term) ? 'sampled' : undefined);
}

/** Casts a text column to the type that is inferred from its first rows. Anything but text is returned unchanged. */
export async function asSampled(term: Term, context: Context, keepsDates = false): Promise<Term> {
  if (!isText(term)) return term;
  const type = kindIn(await sampleOf(term), context);
  return isTemporal(type) ? asTime(term, context, type, keepsDates) : converted(term, type, context);
}

export function asNumber(term: Term, context: Context): Term {
  const type = typeOf(term);
  if (isNumeric(type)) return term;
  if (type.kind !== 'text' && type.kind !== 'null') throw wrongType(term, 'a number');
  return converted(term, NUMBER, context);
}

/**
 * Returns the combined samples of several subexpressions, for a result such as that of `case`, which may be any of
 * them.
 */
export function sampleOfAll(terms: Term[]): Term['sample'] {
  const columns = terms.filter(({ sample }) => sample);
  return columns.length === 0 ? undefined : async () => (await Promise.all(columns.map(sampleOf))).flat();
}
