// The layout of a fuzzy join's index and of its searches, which the kernel and the TypeScript share.
import { INPUT } from './area';

/** Scores are whole thousandths. Only texts that have the same letters and digits reach this one. */
export const PERFECT = 1000;

/** The most bytes of a cell that a fuzzy join compares. */
export const LONGEST_TEXT = 10_000;

/** Before rarity is taken into account, a trigram counts once, and a word's start and a number count so many times. */
export const WORD_SHARES = 3;
export const NUMBER_SHARES = 6;
/** The weight of a trigram that only one right text has. */
export const RAREST_WEIGHT = 1000;
/** The weight of a trigram that no right text has. It is lower, because such a trigram is often a typing error. */
export const UNKNOWN_WEIGHT = RAREST_WEIGHT / 2;

/** The bits of a row's or a text's number. A heap has no room for more rows than these can count. */
export const ROW_BITS = 26;
export const ROW_MASK = (1 << ROW_BITS) - 1;
/**
 * The other bits of a posting hold its level, which says roughly how much of the text's weight is in this term and its
 * lighter ones. At level 0, that is nearly all of it.
 */
export const LEVELS = 1 << (32 - ROW_BITS);

/** A slot of the vocabulary has a term's code, the term's number, and the last text that had it, counted from 1. */
export const SLOT_BYTES = 16;
export const SLOT_TERM = 8;
export const SLOT_TEXT = 12;

/** A text's summary has a bit for each of its terms, by hash, and then the total weight of the terms. */
export const SUMMARY_BYTES = 16;
export const SUMMARY_BITS = 96;
export const SUMMARY_WEIGHT = 12;

// A search works in the part of the thread's area that a scanner would use, so the two need different kernels.
/** Folding can triple the length of a text, and a space can follow each character. */
export const MOST_WORD_BYTES = 6 * LONGEST_TEXT;
const LIST_BYTES = 8 * 2 * MOST_WORD_BYTES;
export const QUERY_WORDS = INPUT;
export const TERM_CODES = QUERY_WORDS + MOST_WORD_BYTES;
export const QUERY_TERMS = TERM_CODES + LIST_BYTES;
/** A word for each bit of a summary, or for each level. */
export const COUNTS = QUERY_TERMS + LIST_BYTES;
