// A fork is a name's list of edges to its parents. A name has one only if it has several parents, or if its edge spells
// a name differently from its key. kernel/graph.ts has the layout.

import { EDGE_WORDS } from '../../kernel/graph.js';

/** Converts a name's UP field into the index of its list of edges (its fork), or that index into the field's value. */
export const forkOf = (up: number): number => -2 - up;

export const forkEnd = (forks: Int32Array, fork: number): number => fork + 1 + forks[fork] * EDGE_WORDS;
