// Defines how keys are stored, and which cells are null. A key has a part for each of its columns, with tabs between
// the parts. A tab inside a part is escaped.
//
// A key is made in two steps. A scanner copies the cells and finds the nulls, by `KeyPartReader`. If the job compares
// anything but bytes, operators/key-normaliser.ts then rewrites each batch's keys, by `PartNormaliser`.
import { sameBytes, viewOf } from '../base/bytes.js';
import { escapeCell, NULL_CELL, unescapeCell } from '../base/escapes.js';
import { type ByteText, fromByteText } from '../base/text.js';
import type { Scale } from '../values/scale.js';
import type { TextRules } from '../values/text.js';
import { readableRank } from '../values/values.js';

export interface KeyRules extends TextRules {
  numeric?: boolean;
  matchNulls?: boolean;
  /**
   * Whether the result is sorted by key. Values are then encoded as sort keys, whose byte order is the order of the
   * values.
   */
  ranked?: boolean;
  /** How each part is compared. Without this, every part is text, or a number under `numeric`. */
  parts?: KeyPart[];
  /**
   * Whether the key's two parts are a self-join's child and parent. If so, operators/edge-roots.ts looks for roots,
   * which are the rows whose parent is null. `nullParent` is the text that --null gives for such a parent.
   */
  findsRoots?: boolean;
  nullParent?: ByteText;
}

export type KeyKind = 'text' | 'number' | 'time' | 'duration';

/**
 * The type of one table's column in a part of the key. A float column is `float32` or `float64` only if it is compared
 * with integers or decimals, and is otherwise `other type`. In such a comparison, a large float stands for its exact
 * binary value, and not for the shortest decimal that prints it.
 */
export type KeyColumn = 'text' | 'integer' | 'float32' | 'float64' | 'other type';

export interface KeyPart {
  scale: Scale & { kind: KeyKind };
  /**
   * The type of each table's column. It is present only if a typed column decided how this part of the key is compared.
   */
  columns?: KeyColumn[];
  /** Whether all the columns have the same type of time or duration, so that equal values already have equal text. */
  hasOneSpelling?: boolean;
}

export const keyPartOf = ({ parts, numeric }: KeyRules, part: number): KeyPart =>
  parts?.[part] ?? { scale: { kind: numeric ? 'number' : 'text' } };

/**
 * Tells whether a part of a key is spelled so that it sorts by value. Times and durations that have several spellings
 * always are, as that spelling is the quickest to make.
 */
export const isRanked = ({ scale: { kind }, hasOneSpelling }: KeyPart, { ranked }: KeyRules): boolean =>
  kind === 'number' || hasOneSpelling ? Boolean(ranked) : kind !== 'text';

export const DEFAULT_NULL = 'NULL';

/** The words that programs and people write for a missing value. A self-join refuses one as a parent with no row. */
export const NULL_WORDS = ['NULL', 'NA', 'None', 'nan', 'null', 'NaN', 'N/A'];

/**
 * How an empty string of a typed table is stored in a key. It can't be stored as no bytes, since that means null under
 * --match-nulls.
 */
export const EMPTY_PART = '\x10E';

/**
 * The sort keys of the floats that are not finite. -Infinity sorts before all numbers. Infinity and NaN sort after
 * them, but before any text.
 */
export const RANKS_OF_NON_FINITE = new Map([
  ['-Infinity', '\x80'],
  ['Infinity', '\xfe\xf0'],
  ['NaN', '\xfe\xf1'],
]);

export const partOfText = (text: ByteText): ByteText => (text === '' ? EMPTY_PART : escapeCell(text));

export const textOfPart = (part: ByteText): ByteText => unescapeCell(part.replace(EMPTY_PART, ''));

/** Returns a key's parts as a person would write them. */
export const readableParts = (key: ByteText, rules: KeyRules): ByteText[] =>
  key.split('\t').map((text, index) => {
    const part = keyPartOf(rules, index);
    if (!isRanked(part, rules)) return textOfPart(text);
    for (const [word, rank] of RANKS_OF_NON_FINITE) if (text === rank) return word;
    return textOfPart(readableRank(text, part.scale));
  });

export const readableKey = (key: ByteText, rules: KeyRules): string =>
  readableParts(key, rules).map(fromByteText).join(',');

/**
 * Tells whether a cell is null. In a text table, an empty cell, `\N` and the null marker all are. In a typed table,
 * whose marker is NULL_CELL, no other text is.
 */
export const isNullCell = (cell: ByteText, nullMarker: ByteText): boolean =>
  cell === nullMarker || (nullMarker !== NULL_CELL && (cell === '' || cell === '\\N'));

/** Turns the key cells that a table's scanner reads into the parts of a key. */
export class KeyPartReader {
  private readonly marker: DataView;

  constructor(
    private readonly rules: KeyRules,
    private readonly nullMarker: ByteText,
  ) {
    this.marker = viewOf(Buffer.from(nullMarker, 'latin1'));
  }

  /** Returns a cell as it is stored in a key. A null cell gives null, or the empty string under --match-nulls. */
  read(value: ByteText): ByteText | null {
    if (isNullCell(value, this.nullMarker)) return this.rules.matchNulls ? '' : null;
    return partOfText(value);
  }

  /**
   * Tells whether `read` would return a cell as it is, so that the caller need not make a string of it. The cell must
   * have no control bytes.
   */
  isUnchanged(view: DataView, start: number, end: number): boolean {
    const length = end - start;
    if (length === 0 || view.getUint8(start) === 0x5c) return false;
    return length !== this.nullMarker.length || !sameBytes(view, start, this.marker, 0, length);
  }
}
