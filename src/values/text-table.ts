// Fills the kernel's character table from the rules in text.ts. kernel/assembly/text.ts explains how the table is used.
import { type ByteText, fromByteText } from '../base/text.js';
import { KEYS_REGION } from '../kernel/area.js';
import type { Kernel } from '../kernel/kernel.js';
import * as region from '../kernel/regions/keys.js';
import { folded, isUnicode, lazyPattern, type TextRules, trimmed } from './text.js';

/** These characters may compose with the one before them: marks, and the vowels and finals of Hangul and Kirat Rai. */
const combining = lazyPattern('^[\\p{M}\\u1160-\\u11ff\\u{16d67}\\u{16d68}]', 'u');

/** The hash table of clusters (letters with combining marks) is emptied beyond this many, as its probes grow long. */
const MOST_CLUSTERS = 3 << (region.CLUSTER_BITS - 2);

export class TextTable {
  /** The rules for folding text, as the flag bits that the kernel takes for normalising keys. */
  readonly flags: number;
  private readonly words: Int32Array;

  constructor(
    private readonly kernel: Kernel,
    private readonly rules: TextRules,
  ) {
    this.words = kernel.words(KEYS_REGION, region.KEY_PROGRAM / 4);
    this.flags =
      (rules.trim ? region.TRIMS : 0) |
      (rules.ignoreCase ? region.IGNORES_CASE : 0) |
      (rules.ignoreAccents ? region.IGNORES_ACCENTS : 0) |
      (rules.ignorePunctuation ? region.IGNORES_PUNCTUATION : 0);
  }

  /** Takes over the kernel's character table, and empties it if it was filled under other rules. */
  open(): void {
    const last = this.words[region.TABLE_RULES / 4];
    if (this.flags === 0) return;
    if (last !== 0 && last !== this.flags) this.clearFrom(region.CHARACTERS);
    this.words[region.TABLE_RULES / 4] = this.flags;
  }

  /**
   * Fills the table entry that the kernel's last call found empty. Returns false if that call stopped for another
   * reason.
   */
  fillMissingEntry(): boolean {
    const { words } = this;
    const { bytes } = this.kernel;
    const entry = words[region.UNKNOWN_ENTRY / 4];
    if (entry === 0) return false;
    words[region.UNKNOWN_ENTRY / 4] = 0;
    const text = bytes.toString('latin1', words[region.UNKNOWN_START / 4], words[region.UNKNOWN_END / 4]);
    const [result, flags] = this.entryOf(text);
    bytes.write(result, entry, 'latin1');
    bytes[entry + region.ENTRY_LENGTH] = result.length;
    bytes[entry + region.ENTRY_FLAGS] = flags;
    if (words[region.CLUSTER_COUNT / 4] > MOST_CLUSTERS) this.clearFrom(region.CLUSTERS);
    return true;
  }

  private clearFrom(place: number): void {
    this.kernel.region(KEYS_REGION + place, region.KEY_TEXT - place).fill(0);
    this.words[region.CLUSTER_COUNT / 4] = 0;
  }

  /**
   * Returns the folded form that a character or a cluster has in the middle of a text, and its flags for the kernel.
   */
  private entryOf(text: ByteText): [result: ByteText, flags: number] {
    const { rules } = this;
    if (text < ' ' || !isUnicode(text)) return ['', region.NEEDS_REFERENCE];
    const result = folded(rules.trim ? trimmed(`.${text}.`).slice(1, -1) : text, rules);
    if (result.length > Math.min(region.ENTRY_LENGTH, region.MOST_GROWTH * text.length)) {
      return ['', region.NEEDS_REFERENCE];
    }
    const letters = fromByteText(result);
    const isCased = letters.length === 1 && letters !== 'ı' && letters.toUpperCase() !== letters;
    const traits =
      (trimmed(text) === '' ? region.BLANK : 0) |
      (isCased ? region.CASED_LETTER : 0) |
      (/^[ \d,_/()-]$/.test(letters) ? region.ENDS_WORD : 0);
    return [result, traits | this.roleOf(fromByteText(text), letters)];
  }

  private roleOf(character: string, result: string): number {
    const { ignoreCase, ignoreAccents, ignorePunctuation } = this.rules;
    if (ignoreCase && !ignorePunctuation && result.includes('σ')) {
      return character.length === 1 ? region.SIGMA : region.NEEDS_REFERENCE;
    }
    return (ignoreCase || ignoreAccents) && character > '\x7f' && combining().test(character)
      ? region.COMBINES
      : region.PLAIN;
  }
}
