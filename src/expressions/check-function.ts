// Type-checks a function call against that function's entry in the table of functions.
import { type ByteText, counted, fromByteText, quoted } from '../base/text.js';
import type { Suggest } from '../rules/columns.js';
import { trimmed } from '../values/text.js';
import { valuesOf } from './cell-writer.js';
import { type Expression, FLOAT, INTEGER, isDated, isTemporal, TEXT, TIMESTAMP, type Type } from './expression.js';
import type { Parameter } from './functions/entry.js';
import { FOREIGN_FUNCTIONS, functionNamed, LISTED_FUNCTIONS } from './functions/table.js';
import { type CallSyntax, isAggregate, mistake } from './syntax.js';
import {
  asNumber,
  asSampled,
  asTime,
  type Context,
  converted,
  isLiteral,
  isText,
  kindIn,
  sampleOf,
  sampleOfAll,
  type Term,
  termOf,
  typeOf,
  wrongType,
} from './terms.js';
import { unified } from './unify.js';

function unknownFunction(syntax: CallSyntax, suggest?: Suggest): Error {
  const name = fromByteText(syntax.name);
  const span = { ...syntax, end: syntax.start + syntax.name.length };
  if (isAggregate(syntax)) {
    const pairwise = syntax.args.length > 1 && { min: 'least', max: 'greatest' }[name];
    const remedy = pairwise
      ? `To choose among the values of one row, write ${pairwise}(…).`
      : 'Aggregates go in --agg and in --select, and not inside each other. --where can test a column that --agg has named.';
    return mistake(span, `${name} is an aggregate, which cannot stand here`, remedy);
  }
  const names = LISTED_FUNCTIONS.map((entry) => entry.name);
  const likely = FOREIGN_FUNCTIONS.get(name) ?? suggest?.(name, names);
  const hint = likely === undefined ? undefined : `Did you mean ${functionNamed(likely)?.usage ?? likely}?`;
  return mistake(span, `there is no function ${quoted(name)}`, hint ?? `The functions are ${names.join(', ')}.`);
}

export async function checkFunction(syntax: CallSyntax, given: Term[], context: Context, suggest?: Suggest) {
  const entry = functionNamed(syntax.name);
  if (!entry) throw unknownFunction(syntax, suggest);
  const { name, usage, help, takes, least = takes.length, repeats, unifies, gives } = entry;
  const most = repeats ? Number.POSITIVE_INFINITY : takes.length;
  if (syntax.star || syntax.distinct || given.length < least || given.length > most) {
    const range = least === most ? '' : repeats ? 'at least ' : `${least} to `;
    const reason = `${name} takes ${range}${counted(repeats ? least : most, 'value')}`;
    throw mistake(syntax, reason, `Write ${usage}. ${help}`);
  }
  if (unifies) {
    const [args, type] = await unified(given, context, unifies);
    return { ...termOf(name, type, args, syntax, context), sample: sampleOfAll(args) };
  }
  const args: Term[] = [];
  for (const [index, term] of given.entries()) {
    args.push(await passed(term, takes[Math.min(index, takes.length - 1)], context));
  }
  const term = termOf(name, typeof gives === 'function' ? gives(args) : (gives as Type), args, syntax, context);
  const [{ sample }, ...rest] = args;
  if (!entry.cleans || !sample || !rest.every(isLiteral)) return term;
  return { ...term, sample: async () => cleaned(await sample(), term.expression) };
}

/**
 * Applies a call such as `trim` to the sampled cells of its first argument, and returns the results that are not blank.
 */
function cleaned(cells: ByteText[], call: Expression): ByteText[] {
  const column: Expression = { op: 'column', type: TEXT, args: [], input: 0 };
  const values = valuesOf(
    { ...call, args: call.args.with(0, column) },
    cells.map((cell) => [cell]),
  );
  return values.flatMap((value) => trimmed(value ?? '') || []);
}

/** Casts a function's argument to the type that its parameter takes. */
async function passed(term: Term, parameter: Parameter, context: Context): Promise<Term> {
  switch (parameter) {
    case 'literal':
      if (isText(term) && term.expression.text !== undefined && isLiteral(term)) return term;
      throw mistake(term.span, 'this has to be the same text for every row', 'Write it in single quotes.');
    case 'text':
      return converted(term, TEXT, context);
    case 'number':
      return asNumber(term, context);
    case 'double':
      return converted(isText(term) ? term : asNumber(term, context), FLOAT, context);
    case 'integer':
      return converted(asNumber(term, context), INTEGER, context);
    case 'time or integer': {
      const value = await asSampled(term, context);
      return passed(value, isTemporal(typeOf(value)) ? 'time' : 'integer', context);
    }
    default: {
      const isClock = parameter === 'clock' && isText(term) && kindIn(await sampleOf(term), context).kind === 'time';
      const time = await asTime(term, context, isClock ? { kind: 'time' } : TIMESTAMP);
      if (isDated(typeOf(time)) || (parameter === 'clock' && typeOf(time).kind === 'time')) return time;
      throw wrongType(time, 'a date or a timestamp');
    }
  }
}
