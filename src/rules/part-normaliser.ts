// Rewrites one part of a key into the form in which it is compared, as under --trim or --numeric.
// kernel/assembly/normalise.ts does the same faster for common cells.
import { JoinError } from '../base/errors.js';
import type { ByteText } from '../base/text.js';
import type { Kernel } from '../kernel/kernel.js';
import { canonicalNumber, isNumber } from '../values/numbers.js';
import { rankOf, TEXT_PREFIX } from '../values/ranks.js';
import { folded, type TextRules, trimmed } from '../values/text.js';
import { isMisfit, ValueReader } from '../values/values.js';
import {
  isNullCell,
  isRanked,
  type KeyColumn,
  type KeyPart,
  type KeyRules,
  partOfText,
  RANKS_OF_NON_FINITE,
  textOfPart,
} from './keys.js';

/**
 * Parses a key cell as a value, such as a number, with `valueIn`. If that fails, it applies the options that ignore
 * letter case, accents and punctuation, and parses again. Parsing comes first so that -1.5 keeps its sign and its point
 * when punctuation is ignored. A cell of nothing but punctuation is left unchanged.
 */
export function valueOrText<Value>(
  cell: ByteText,
  rules: TextRules,
  valueIn: (text: ByteText) => Value | undefined,
): { value?: Value; text: ByteText } {
  const value = valueIn(cell);
  if (value !== undefined) return { value, text: cell };
  const text = folded(cell, rules) || cell;
  return { value: text === cell ? undefined : valueIn(text), text };
}

/** The number of digits up to which a float's shortest spelling of a whole number is exact. */
const EXACT_DIGITS: Partial<Record<KeyColumn, number>> = { float32: 7, float64: 15 };

export class PartNormaliser {
  readonly values: ValueReader;
  /** A number with a longer text may be a float whose spelling has lost digits. */
  readonly exactDigits: number;
  private readonly column?: KeyColumn;
  private readonly isRanked: boolean;
  /**
   * Whether a key cell that can't be parsed, such as a word among numbers, stays in the key as text for the report to
   * show. This is false if two or more tables have text columns, since their unparsed cells could then match.
   */
  private readonly keepsText: boolean;

  constructor(
    private readonly rules: KeyRules,
    readonly part: KeyPart,
    table: number,
    readonly nullMarker: ByteText,
    kernel?: Kernel,
  ) {
    const { scale, columns = [] } = part;
    this.column = columns[table];
    this.exactDigits = EXACT_DIGITS[this.column] ?? 2 ** 30;
    this.isRanked = isRanked(part, rules);
    this.keepsText = columns.filter((column) => column === 'text').length < 2;
    // A typed time is in ISO 8601, whatever format the tables of text have.
    const isTypedTime = this.column === 'other type';
    this.values = new ValueReader(isTypedTime ? { ...scale, timeFormat: undefined } : scale, kernel);
  }

  /**
   * Whether the cells of this key column have to be normalised. If not, they are compared just as they were scanned.
   */
  get changesParts(): boolean {
    const { trim, ignoreCase, ignoreAccents, ignorePunctuation } = this.rules;
    if (this.part.scale.kind === 'text') return Boolean(trim || ignoreCase || ignoreAccents || ignorePunctuation);
    return this.isRanked || !(this.column === 'integer' || this.part.hasOneSpelling);
  }

  /** Returns a scanned key part in the form in which it is compared, or null if it can match nothing. */
  normalise(scanned: ByteText): ByteText | null {
    const { rules } = this;
    if (scanned === '' || !this.changesParts) return scanned;
    const cell = rules.trim ? trimmed(textOfPart(scanned)) : textOfPart(scanned);
    if (rules.trim && isNullCell(cell, this.nullMarker)) return rules.matchNulls ? '' : null;
    const { value, text } = valueOrText(cell, rules, this.valueIn);
    if (value !== undefined) return value;
    return this.keepsText ? (this.isRanked ? TEXT_PREFIX : '') + partOfText(text) : null;
  }

  private readonly valueIn = (text: ByteText): ByteText | undefined => {
    const { kind } = this.part.scale;
    if (kind === 'text') return undefined;
    if (kind === 'number') return this.column ? this.typedNumberIn(trimmed(text)) : this.numberIn(text);
    const rank = this.values.rank(text);
    if (!isMisfit(rank)) return rank;
    if (rank.isZoneFault) throw new JoinError('BAD_ROW', `the key ${rank.reason}`, rank.remedy);
    return undefined;
  };

  private numberIn(text: ByteText): ByteText | undefined {
    if (this.isRanked) return rankOf(text);
    return isNumber(text) ? canonicalNumber(text) : undefined;
  }

  /**
   * Normalises a number that is compared with a typed column. NaN and the infinities are accepted too, as pandas and
   * DuckDB write them.
   */
  private typedNumberIn(text: ByteText): ByteText | undefined {
    if (/^(?:nan|[+-]?inf(?:inity)?)$/i.test(text)) {
      const word = /^n/i.test(text) ? 'NaN' : text[0] === '-' ? '-Infinity' : 'Infinity';
      return this.isRanked ? RANKS_OF_NON_FINITE.get(word) : word;
    }
    const float = this.column === 'float32' ? Math.fround(Number(text)) : Number(text);
    const hasLostDigits = Number.isInteger(float) && Math.abs(float) >= 10 ** this.exactDigits;
    return this.numberIn(hasLostDigits ? String(BigInt(float)) : text);
  }
}
