// This module is the type checker for expressions, which runs once, at planning. It resolves the columns, gives each
// node a type, and adds implicit casts, such as that of a text column which is compared with a number. It also folds
// constants, so an error in a part that reads no column is reported before the run, with a caret under that part.
import { JoinError } from '../base/errors.js';
import { type ByteText, fromByteText } from '../base/text.js';
import { MOST_DECIMAL_DIGITS } from '../formats/typed/types.js';
import { trimmed } from '../values/text.js';
import { isNullValue } from '../values/values.js';
import { Batch } from './batch.js';
import { checkArithmetic, checkNegation } from './check-arithmetic.js';
import { checkFunction } from './check-function.js';
import { COMPARISONS } from './compare.js';
import { LARGEST_EXPONENT } from './decimals.js';
import { evaluatorOf } from './evaluate.js';
import {
  BOOLEAN,
  type Expression,
  FLOAT,
  INTEGER,
  type Input,
  isTemporal,
  type Scope,
  TEXT,
  type Type,
} from './expression.js';
import { spellValue } from './spell.js';
import {
  type CallSyntax,
  type ColumnSyntax,
  type LiteralSyntax,
  mistake,
  type Span,
  type Syntax,
  textOf,
} from './syntax.js';
import {
  asNumber,
  asSampled,
  type Context,
  converted,
  isLiteral,
  labelOf,
  sampleOfAll,
  type Term,
  termOf,
  typeOf,
  withCaret,
  wrongType,
} from './terms.js';
import { checkTextOrder, noteNullTexts } from './text-order.js';
import { typeNamed, typeOfColumn } from './types.js';
import { unified } from './unify.js';

type Check = (syntax: Syntax, scope: Scope) => Promise<Expression>;

const checkAs =
  (finish: (term: Term, context: Context) => Term | Promise<Term>): Check =>
  async (syntax, scope) => {
    const checker = new Checker(scope);
    const { expression } = await finish(await checker.check(syntax), checker);
    if (expression.type.counts !== 'months') return expression;
    throw mistake(syntax, 'months and years have no fixed length', 'Add this interval to a date or a timestamp.');
  };

export const checkExpression = checkAs((term) => term);

export const checkCondition = checkAs(asCondition);

/** Checks an expression that must give a number. Text is cast to an exact decimal. */
export const checkNumber = checkAs(asNumber);

/**
 * Checks an expression whose values will be ordered. As under `<`, a text column's type is inferred from its first
 * rows.
 */
export const checkOrdered = checkAs(async (term, context) => {
  if (!term.sample) return term;
  await checkTextOrder(term, context);
  return asSampled(term, context);
});

export const checkText = checkAs((term, context) => converted(term, TEXT, context));

function asCondition(term: Term, context: Context): Term {
  if (isTemporal(typeOf(term))) throw wrongType(term, 'a condition');
  return converted(term, BOOLEAN, context);
}

function literalOf({ type, text }: LiteralSyntax): Expression {
  if (type === 'null') return { op: 'literal', type: { kind: type }, args: [] };
  return { op: 'literal', type: type === 'number' ? typeOfNumber(text) : { kind: type }, args: [], text };
}

/** Returns the type of a numeric literal. As in DuckDB, one with an exponent or with too many digits is a double. */
function typeOfNumber(text: ByteText): Type {
  const [whole, fraction] = text.replace(/^-?0*/, '').split('.');
  if (/e/i.test(text) || whole.length + (fraction?.length ?? 0) > MOST_DECIMAL_DIGITS) return FLOAT;
  const isInteger = fraction === undefined && BigInt.asIntN(64, BigInt(text)) === BigInt(text);
  return isInteger ? INTEGER : { kind: 'decimal', scale: fraction?.length ?? 0 };
}

class Checker implements Context {
  readonly timeFormat?: string;
  readonly timeZone?: string;
  readonly note: Scope['note'];
  private readonly oneRow = new Batch(0, undefined, 1);

  constructor(private readonly scope: Scope) {
    this.timeFormat = scope.timeFormat;
    this.timeZone = scope.timeZone;
    this.note = scope.note;
    this.oneRow.loadCells([[]]);
  }

  async check(syntax: Syntax): Promise<Term> {
    const standIn = await this.scope.standIn?.(syntax);
    if (standIn) return columnTerm(standIn, syntax);
    if (syntax.kind === 'column') return columnTerm(await this.find(syntax), syntax);
    if (syntax.kind === 'literal') return { expression: literalOf(syntax), span: syntax };
    const args: Term[] = [];
    for (const arg of syntax.args) args.push(await this.check(arg));
    if (syntax.kind === 'call') return this.call(syntax, args);
    return converted(args[0], typeNamed(syntax.to), this, syntax.isTry ? 'try_cast' : 'cast', syntax);
  }

  fold(expression: Expression, span: Span): Expression {
    const { type, args } = expression;
    if (args.some(({ op }) => op !== 'literal')) return expression;
    const { oneRow } = this;
    const vector = withCaret(span, () => evaluatorOf({ ...expression, label: undefined }, oneRow).evaluate(oneRow.all));
    const text = vector.nulls[0] === 1 ? undefined : spellValue(type, vector, 0);
    // A number such as 1e1000 is not folded into a literal, because it has too many digits to be read back.
    if (type.kind === 'decimal' && (text?.length ?? 0) > LARGEST_EXPONENT) return expression;
    return { op: 'literal', type, args: [], text };
  }

  private async find(syntax: ColumnSyntax): Promise<Input> {
    try {
      return await this.scope.column(syntax);
    } catch (error) {
      if (!(error instanceof JoinError) || error.code !== 'UNKNOWN_COLUMN') throw error;
      const name = fromByteText(String(syntax.name));
      const mayBeText =
        /^".*"$/s.test(textOf(syntax)) || !(/[.#]/.test(textOf(syntax)) || error.remedy.startsWith('Did you mean'));
      const hint = mayBeText ? `If you mean a text, put it in single quotes: '${name}'. ` : '';
      const reason = error.file === undefined ? error.reason : `in ${error.file}, ${error.reason}`;
      throw mistake(syntax, reason, hint + error.remedy, error.code);
    }
  }

  private async call(syntax: CallSyntax, args: Term[]): Promise<Term> {
    const { name } = syntax;
    const condition = (operands: Term[], more?: Partial<Expression>) =>
      termOf(name, BOOLEAN, operands, syntax, this, more);
    if (name === 'is null') return condition(args);
    if (name === 'and' || name === 'or' || name === 'not') return condition(args.map((arg) => asCondition(arg, this)));
    if (name === 'case') return this.choice(syntax, args);
    if (name === 'negate' && args.length === 1) return checkNegation(syntax, args, this);
    if (name === '-' && /^(?:19|20)\d\d-\d\d-\d\d$/.test(textOf(syntax))) {
      const remedy = `Put a date in single quotes: '${textOf(syntax)}'. To subtract, put spaces around the signs.`;
      throw mistake(syntax, 'this looks like a date, but it is a subtraction', remedy);
    }
    if ('+-*/%'.includes(name)) return checkArithmetic(syntax, args, this);
    if (!COMPARISONS.has(name) && !['between', 'in', 'is distinct from'].includes(name)) {
      return checkFunction(syntax, args, this, this.scope.suggest);
    }
    const nothing = args.find((arg) => typeOf(arg).kind === 'null');
    if (nothing && (name === '=' || name === '!=')) {
      const remedy = `Write \`x is ${name === '=' ? '' : 'not '}null\`.`;
      if (/^null$/i.test(textOf(nothing.span))) throw mistake(syntax, `${name} null is never true`, remedy);
    }
    const [[subject, ...others]] = await unified(args, this, { isOrdered: /^[<>]|between/.test(name) });
    if (name === '=' || name === 'in') noteNullTexts([subject, ...others], this);
    if (name !== 'in') return condition([subject, ...others]);
    const values = others.flatMap(({ expression: { op, text } }) => (op === 'literal' ? (text ?? []) : []));
    const nullItem = others.find((item) => isLiteral(item) && item.expression.text === undefined);
    return condition([subject, ...others.filter((item) => !isLiteral(item) || item === nullItem)], { values });
  }

  private async choice(syntax: CallSyntax, args: Term[]): Promise<Term> {
    const isResult = (index: number) => index % 2 === 1 || index === args.length - 1;
    const written = args.filter((_, index) => isResult(index));
    const [results, type] = await unified(written, this, { isResult: true });
    const parts = args.map((arg, index) => (isResult(index) ? results[index >> 1] : asCondition(arg, this)));
    return { ...termOf('case', type, parts, syntax, this), sample: sampleOfAll(results) };
  }
}

function columnTerm(source: Input, span: Span): Term {
  const { input, type: declared, nullMarker } = source;
  const type = typeOfColumn(declared);
  const cells: Expression = { op: 'column', type: type.kind === 'text' ? type : TEXT, args: [], input, nullMarker };
  if (type.kind !== 'text') return { expression: { op: 'cast', type, args: [cells], label: labelOf(span) }, span };
  let sampled: Promise<ByteText[]> | undefined;
  const sample = () => {
    sampled ??= source.sample().then((all) => all.filter((cell) => !isNullValue(cell, nullMarker)).map(trimmed));
    return sampled;
  };
  return { expression: cells, span, sample };
}
