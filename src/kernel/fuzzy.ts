// The layout of a fuzzy join's index and of its searches, which the kernel and the TypeScript code share.
import { INPUT } from './area';

/** The score of a perfect match, in thousandths. Only texts that have the same letters and digits reach it. */
export const PERFECT = 1000;

/** The most bytes of a cell that a fuzzy join compares. */
export const LONGEST_TEXT = 10_000;

/**
 * A trigram counts once towards a score, before its rarity is weighed. A word's start and a number count this many
 * times.
 */
export const WORD_SHARES = 3;
export const NUMBER_SHARES = 6;
/** The weight of a trigram that only one text of the right table has. */
export const RAREST_WEIGHT = 1000;
/**
 * The weight of a trigram that no text of the right table has. It is lower, because such a trigram is often a typing
 * error.
 */
export const UNKNOWN_WEIGHT = RAREST_WEIGHT / 2;

/** The number of bits for a row's or a text's number. A heap has no room for more rows than these can count. */
export const ROW_BITS = 26;
export const ROW_MASK = (1 << ROW_BITS) - 1;
/**
 * The number of levels, which a posting stores in the bits above its text's number. A level says roughly how much of
 * the text's weight is in this term and its lighter ones. At level 0, that is nearly all of it.
 */
export const LEVELS = 1 << (32 - ROW_BITS);

/** A slot of the vocabulary has a term's code, the term's number, and the last text that had it, counted from 1. */
export const SLOT_BYTES = 16;
export const SLOT_TERM = 8;
export const SLOT_TEXT = 12;

/** A text's summary is a Bloom filter of 96 bits with a bit for each of its terms, and then the terms' total weight. */
export const SUMMARY_BYTES = 16;
export const SUMMARY_BITS = 96;
export const SUMMARY_WEIGHT = 12;

// A fuzzy search uses the same part of a thread's area as a scanner does, so the two need separate kernels.
/**
 * The most bytes that a text's words can take. Folding can triple its length, and a space can follow each character.
 */
export const MOST_WORD_BYTES = 6 * LONGEST_TEXT;
const LIST_BYTES = 8 * 2 * MOST_WORD_BYTES;
export const QUERY_WORDS = INPUT;
export const TERM_CODES = QUERY_WORDS + MOST_WORD_BYTES;
export const QUERY_TERMS = TERM_CODES + LIST_BYTES;
/**
 * Scratch counters: a fuzzy search has one for each bit of a text's Bloom filter, and building the index has one for
 * each level.
 */
export const COUNTS = QUERY_TERMS + LIST_BYTES;
