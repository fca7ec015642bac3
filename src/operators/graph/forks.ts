import { EDGE_WORDS } from '../../kernel/graph.js';

/** Turns a fork's place into UP, and back. A name has one if it has several parents, or its edge respells a key. */
export const forkOf = (up: number): number => -2 - up;

export const forkEnd = (forks: Int32Array, fork: number): number => fork + 1 + forks[fork] * EDGE_WORDS;
