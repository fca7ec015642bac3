// The counts of a self-join under --components, and the order of the rounds that find the components where the names do
// not fit in memory.
import { unescapeCell } from '../base/escapes.js';
import { type ByteText, fromByteText } from '../base/text.js';

export interface ComponentCounts {
  components: number;
  names: number;
  /** The names that are connected to no other. */
  alone: number;
  /**
   * `nameBytes` is the memory that one task would need to hold all the graph's vertices in a round of --components.
   * `linkedBytes` counts only the vertices that are still linked to another.
   */
  nameBytes: number;
  linkedBytes: number;
}

export const noComponentCounts = (): ComponentCounts => ({
  components: 0,
  names: 0,
  alone: 0,
  nameBytes: 0,
  linkedBytes: 0,
});

/** A connected component, given as the name of its first vertex in byte order and its number of vertices. */
export type SizedComponent = [first: ByteText, names: number];

export class ComponentTally {
  /** The largest component so far. Among equally large ones, it is the one whose name is first in byte order. */
  largest?: SizedComponent;

  constructor(readonly counts: ComponentCounts) {}

  /**
   * Counts a connected component that has `names` vertices. Returns true if it may be the largest so far, in which case
   * the caller passes it to `offer`.
   */
  count(names: number): boolean {
    const { counts, largest } = this;
    counts.components++;
    counts.names += names;
    if (names === 1) counts.alone++;
    return !largest || names >= largest[1];
  }

  offer(component: SizedComponent): void {
    const [[first, names], largest] = [component, this.largest];
    if (!largest || names > largest[1] || (names === largest[1] && first < largest[0])) this.largest = component;
  }

  report(): ComponentsReport {
    const { counts, largest } = this;
    return {
      count: counts.components,
      names: counts.names,
      alone: counts.alone,
      ...(largest && { largest: { component: fromByteText(unescapeCell(largest[0])), names: largest[1] } }),
    };
  }
}

export interface ComponentsReport {
  /** The number of components, including those that have only one name. */
  count: number;
  names: number;
  /** The names that are connected to no other. */
  alone: number;
  /** The component that has the most names. It is absent if there are no names. */
  largest?: { component: string; names: number };
}

/** One shuffle of --components. `operators/graph/component-operator.ts` says what each step does. */
export interface ComponentRound {
  /** Rounds count from 1. The first reads the user's edges, and the others read what the round before wrote. */
  number: number;
  step: 'choose' | 'rename' | 'merge' | 'label' | 'merge and label';
  /** Whether this is the final round, which writes the result. */
  last: boolean;
}

export const FIRST_COMPONENT_ROUND: ComponentRound = { number: 1, step: 'choose', last: false };

/**
 * Returns the next round of --components, given the counts of the previous one. `memory` is the number of bytes that
 * one task can hold.
 */
export function nextComponentRound(before: ComponentRound, counts: ComponentCounts, memory: number): ComponentRound {
  const number = before.number + 1;
  if (before.step === 'merge') return { number, step: 'rename', last: false };
  if (counts.linkedBytes === 0) return { number, step: 'label', last: true };
  if (before.number === 1 && counts.nameBytes <= memory) return { number, step: 'merge and label', last: true };
  if (counts.linkedBytes <= memory) return { number, step: 'merge', last: false };
  return { number, step: before.step === 'choose' ? 'rename' : 'choose', last: false };
}
