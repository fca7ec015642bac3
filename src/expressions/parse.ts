// Parses SQL's expressions by recursive descent, with DuckDB's precedence. From the loosest to the tightest, the levels
// are `or`, `and`, `not`, `is`, comparisons, `between`, `in` and `like`, `||`, `+ -`, `* / %`, a sign, and `::`.
import { usageError } from '../base/errors.js';
import { type ByteText, figure } from '../base/text.js';
import { MOST_COLUMNS } from '../rules/columns.js';
import { type LiteralSyntax, mistake, type Span, type Syntax, type TypeName, textOf } from './syntax.js';
import { Cursor, type Token, tokensOf } from './tokens.js';

export const LONGEST_EXPRESSION = 1_000_000;
export const DEEPEST_EXPRESSION = 200;
/**
 * The most operations that an expression may have. The limit bounds memory, as each operation keeps a vector at run
 * time. The literals of an `in` list do not count, so such a list may be long.
 */
const MOST_OPERATIONS = 2000;

const COMPARISONS = ['=', '!=', '<>', '<', '<=', '>', '>='];
const ARITHMETIC = [
  ['+', '-'],
  ['*', '/', '%'],
];
const RESERVED = /^(?:and|or|not|is|in|between|like|ilike|case|when|then|else|as|distinct|select)$/;
const TYPED_LITERALS = /^(?:date|time|timestamp|timestamptz)$/;
const NAME_REMEDY = 'A text goes in single quotes, and a name with spaces or signs in double quotes.';
const CASE_REMEDY = "Write it as in: case when qty > 9 then 'many' else 'few' end.";
const CAST_REMEDY = 'Write it as in: cast(total as decimal(12, 2)).';

/** Parses an expression. `option` is the name of the option that error messages blame, such as `--where`. */
export function parseExpression(text: ByteText, option: string): Syntax {
  if (text.length > LONGEST_EXPRESSION) {
    const reason = `${option} has an expression of more than ${figure(LONGEST_EXPRESSION)} bytes`;
    throw usageError(reason, 'Put a long list of values into a table, and join it with --type semi.');
  }
  return new Parser(tokensOf({ text, option })).whole();
}

const literal = (span: Span, type: LiteralSyntax['type'], text: ByteText): Syntax => {
  const { source, start, end } = span;
  return { kind: 'literal', type, text, args: [], source, start, end };
};

class Parser extends Cursor {
  private nesting = 0;
  private operations = 0;
  private readonly depths = new Map<Syntax, number>();

  whole(): Syntax {
    const syntax = this.expression();
    if (this.peek().kind === 'end') return syntax;
    if (this.sees(')')) throw mistake(this.peek(), 'this bracket was never opened', 'Remove it, or add its partner.');
    throw this.unexpected('an operator or the end', this.remedyAfter(syntax));
  }

  /** Returns the advice for unexpected words after a complete expression, by guessing what they were meant to do. */
  private remedyAfter({ kind }: Syntax): string {
    if (this.sees('filter', '(')) {
      return "Put the condition inside the aggregate, as in sum(case when state = 'paid' then total end).";
    }
    if (this.sees('over', '('))
      return 'There are no window functions. --agg gives each row aggregates of its partners.';
    const isLastName = ['word', 'name'].includes(this.peek().kind) && this.peek(1).kind === 'end';
    const takesNames = /^--(?:select|agg|group-by)$/.test(this.peek().source.option);
    return kind !== 'column' && isLastName && takesNames
      ? `To name the column, write: as ${textOf(this.peek())}`
      : NAME_REMEDY;
  }

  private expression(): Syntax {
    return this.nested(() => this.chain('or', () => this.chain('and', () => this.negation())));
  }

  private nested(parse: () => Syntax): Syntax {
    this.checkDepth(++this.nesting, this.peek());
    const syntax = parse();
    this.nesting--;
    return syntax;
  }

  private checkDepth(depth: number, span: Span): void {
    if (depth <= DEEPEST_EXPRESSION) return;
    throw mistake(span, `the expression is nested more than ${DEEPEST_EXPRESSION} deep`, 'Write it more simply.');
  }

  /**
   * Checks a new node of the syntax tree against the limits on depth and on operations, so that no later walk can
   * overflow the stack.
   */
  private counted(syntax: Syntax): Syntax {
    const depth = 1 + syntax.args.reduce((most, arg) => Math.max(most, this.depths.get(arg) ?? 0), 0);
    this.checkDepth(depth, syntax);
    this.depths.set(syntax, depth);
    const isList = syntax.kind === 'call' && syntax.name === 'in';
    const isTypedLiteral = syntax.kind === 'cast' && syntax.args[0].kind === 'literal';
    const operands = isList ? syntax.args.filter(({ kind }) => kind === 'column') : syntax.args;
    this.operations += isTypedLiteral ? 0 : Math.max(1, operands.length - 1);
    if (this.operations <= MOST_OPERATIONS) return syntax;
    const reason = `the expression has more than ${figure(MOST_OPERATIONS)} operations`;
    throw mistake(syntax, reason, 'Compare with many values by `in (…)`, or put them into a table and join that.');
  }

  private call(name: string, args: Syntax[], first: Span = args[0]): Syntax {
    return this.counted({ kind: 'call', name, args, ...this.since(first) });
  }

  private chain(name: string, operand: () => Syntax): Syntax {
    const first = this.peek();
    const args = [operand()];
    while (this.skips(name)) args.push(operand());
    return args.length === 1 ? args[0] : this.call(name, args, first);
  }

  private negation(): Syntax {
    const first = this.peek();
    if (this.skips('not')) return this.call('not', [this.nested(() => this.negation())], first);
    let syntax = this.comparison();
    while (this.skips('is')) {
      const isNegated = this.skips('not');
      if (this.skips('null')) syntax = this.call('is null', [syntax]);
      else if (this.skips('distinct', 'from')) syntax = this.call('is distinct from', [syntax, this.comparison()]);
      else if (this.sees('true') || this.sees('false')) {
        syntax = this.call('not', [this.call('is distinct from', [syntax, this.primary()])]);
      } else throw this.unexpected('"null" or "distinct from"', 'Write `is null`, `is not null`, or = to compare.');
      if (isNegated) syntax = this.call('not', [syntax]);
    }
    return syntax;
  }

  private comparison(): Syntax {
    const left = this.predicate();
    const sign = COMPARISONS.find((sign) => this.skips(sign));
    if (sign === undefined) return left;
    const syntax = this.call(sign === '<>' ? '!=' : sign, [left, this.predicate()]);
    if (!COMPARISONS.some((sign) => this.sees(sign))) return syntax;
    throw mistake(this.peek(), 'comparisons cannot be chained', 'Write `a < b and b < c`, or `b between a and c`.');
  }

  private predicate(): Syntax {
    const subject = this.concatenation();
    const name = ['between', 'in', 'like', 'ilike'].find((name) => this.sees(name) || this.sees('not', name));
    if (name === undefined) return subject;
    const isNegated = this.skips('not');
    this.take();
    if (name === 'in') this.expect('(', "Put the values in brackets, as in: country in ('DE', 'AT').");
    const args = name === 'in' ? [subject, ...this.list()] : [subject, this.concatenation()];
    if (name === 'between') this.expect('and', 'Write it as in: qty between 1 and 9.');
    if (name === 'between' || (name !== 'in' && this.skips('escape'))) args.push(this.concatenation());
    const syntax = this.call(name, args);
    return isNegated ? this.call('not', [syntax]) : syntax;
  }

  /** Parses values with commas between them, and the closing bracket. */
  private list(): Syntax[] {
    const items = [this.expression()];
    while (this.skips(',')) items.push(this.expression());
    this.close();
    return items;
  }

  private close(): void {
    if (this.sees('from')) throw this.unexpected('")"', 'Write year(ts), or substr(text, 2, 3), with no `from`.');
    this.expect(')', this.peek().kind === 'end' ? 'Add the closing bracket.' : NAME_REMEDY);
  }

  private concatenation(): Syntax {
    return this.chain('||', () => this.arithmetic());
  }

  private arithmetic(level = 0): Syntax {
    if (level === ARITHMETIC.length) return this.signed();
    const first = this.peek();
    let syntax = this.arithmetic(level + 1);
    for (;;) {
      const sign = ARITHMETIC[level].find((sign) => this.skips(sign));
      if (sign === undefined) return syntax;
      syntax = this.call(sign, [syntax, this.arithmetic(level + 1)], first);
    }
  }

  private signed(): Syntax {
    const first = this.peek();
    if (this.skips('-') || this.skips('+')) {
      const operand = this.nested(() => this.signed());
      if (operand.kind === 'literal' && operand.type === 'number' && operand.text[0] !== '-') {
        return literal(this.since(first), 'number', first.value.replace('+', '') + operand.text);
      }
      return first.value === '-' ? this.call('negate', [operand], first) : operand;
    }
    let syntax = this.primary();
    while (this.skips('::')) syntax = this.cast(syntax, this.typeName(), first);
    return syntax;
  }

  private cast(operand: Syntax, to: TypeName, first: Token, isTry = false): Syntax {
    return this.counted({ kind: 'cast', args: [operand], to, isTry, ...this.since(first) });
  }

  private typeName(): TypeName {
    if (this.peek().kind !== 'word') throw this.unexpected('a type', CAST_REMEDY);
    const first = this.take();
    const name = first.value + (this.skips('with', 'time', 'zone') ? 'tz' : '');
    if (name === 'double') this.skips('precision');
    const sizes = this.skips('(') ? this.list().map((size) => Number(textOf(size))) : [];
    return { name, sizes, ...this.since(first) };
  }

  private primary(): Syntax {
    const first = this.peek();
    const { kind, value } = first;
    if (this.skips('(')) {
      const syntax = this.expression();
      this.close();
      return syntax;
    }
    if (kind === 'text') return literal(this.take(), kind, value);
    if (kind === 'number' && !this.isBeforePoint()) return literal(this.take(), kind, value);
    if (this.skips('case')) return this.choice(first);
    if (kind === 'sign' || kind === 'end') throw this.unexpected('a value', 'Write a column, a literal or a function.');
    if (kind !== 'word' || this.isBeforePoint()) return this.column();
    if (RESERVED.test(value)) {
      throw this.unexpected('a value', `If a column has this name, put it in double quotes: "${textOf(first)}".`);
    }
    if (value === 'null') return literal(this.take(), 'null', value);
    if (value === 'true' || value === 'false') return literal(this.take(), 'boolean', value);
    const next = this.peek(1);
    if (TYPED_LITERALS.test(value) && next.kind === 'text') {
      const to = this.typeName();
      return this.cast(this.primary(), to, first);
    }
    if (value === 'interval' && (['text', 'number'].includes(next.kind) || this.sees(value, '('))) {
      return this.interval();
    }
    return this.skips(value, '(') ? this.invocation(first) : this.column();
  }

  private isBeforePoint(): boolean {
    const { kind, value } = this.peek(1);
    return kind === 'sign' && value === '.';
  }

  private column(): Syntax {
    const parts = [this.take()];
    while (this.skips('.')) {
      if (!['word', 'name', 'place'].includes(this.peek().kind)) throw this.unexpected('a name', NAME_REMEDY);
      parts.push(this.take());
    }
    const span = this.since(parts[0]);
    for (const part of parts) {
      if (part.kind !== 'place' || (Number(part.value) >= 1 && Number(part.value) <= MOST_COLUMNS)) continue;
      throw mistake(part, 'there is no such column', `Columns count from 1 to ${figure(MOST_COLUMNS)}.`);
    }
    const [first] = parts;
    const isPlace = parts.length === 1 && first.kind === 'place';
    // --select would read `left.3` as a column's number and `left.*` as all columns, so such a name keeps its quotes.
    const keepsQuotes = (part: Token) => part !== first && part.kind === 'name' && /^[\d *-]+$/.test(part.value);
    const names = parts.map((part) => (part.kind === 'word' || keepsQuotes(part) ? textOf(part) : part.value));
    return { kind: 'column', name: isPlace ? Number(first.value) - 1 : names.join('.'), args: [], ...span };
  }

  /** Parses a function call whose name and opening bracket have already been read. */
  private invocation(first: Token): Syntax {
    const name = first.value;
    if (name === 'cast' || name === 'try_cast') {
      const operand = this.expression();
      this.expect('as', CAST_REMEDY);
      const to = this.typeName();
      this.close();
      return this.cast(operand, to, first, name === 'try_cast');
    }
    if (this.skips('*', ')')) return this.counted({ kind: 'call', name, args: [], star: true, ...this.since(first) });
    const distinct = this.skips('distinct');
    const args = !distinct && this.skips(')') ? [] : this.list();
    return this.counted({ kind: 'call', name, args, ...(distinct && { distinct }), ...this.since(first) });
  }

  /** Parses `interval 3 day`, `interval (days) day` and `interval '3 days'`. */
  private interval(): Syntax {
    const first = this.take();
    const count = this.nested(() => this.primary());
    const [, digits, unit] =
      (count.kind === 'literal' && /^ *([+-]?(?:\d+(?:\.\d*)?|\.\d+)) *([a-z]+) *$/i.exec(count.text)) || [];
    if (unit) return this.call('interval', [literal(count, 'number', digits), literal(count, 'text', unit)], first);
    if (this.peek().kind !== 'word') throw this.unexpected('a unit', 'Write it as in: interval 3 day.');
    const word = this.take();
    return this.call('interval', [count, literal(word, 'text', word.value)], first);
  }

  /** Parses a `case` expression whose first word has already been read. `case x when 1` becomes `case when x = 1`. */
  private choice(first: Token): Syntax {
    const before = this.operations;
    const subject = this.sees('when') ? undefined : this.expression();
    const repeated = this.operations - before;
    const args: Syntax[] = [];
    do {
      this.expect('when', CASE_REMEDY);
      const test = this.expression();
      this.operations += repeated;
      args.push(subject ? this.call('=', [subject, test], test) : test);
      this.expect('then', CASE_REMEDY);
      args.push(this.expression());
    } while (this.sees('when'));
    args.push(this.skips('else') ? this.expression() : literal(this.peek(), 'null', 'null'));
    this.expect('end', CASE_REMEDY);
    return this.call('case', args, first);
  }
}
