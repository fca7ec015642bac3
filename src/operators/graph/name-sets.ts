// Disjoint sets of names, for the rounds of --components. The root of a set is its name of the lowest rank.
import { grown } from '../../base/bytes.js';
import type { ByteText } from '../../base/text.js';

/** About what a name takes in a Map and its lists, beyond its own bytes. */
export const NAME_OVERHEAD = 120;

export const bytesOfName = (name: ByteText): number => 2 * name.length + NAME_OVERHEAD;

/** Orders names at random, and afresh in each round, so that no order of the edges is worse than another. */
export function rankOf(name: ByteText, round: number): number {
  let hash = Math.imul(round, 0x9e3779b1);
  for (let at = 0; at < name.length; at++) {
    hash = Math.imul(hash ^ name.charCodeAt(at), 0x85ebca6b);
    hash ^= hash >>> 15;
  }
  return Math.imul(hash, 0xc2b2ae35) >> 1;
}

export class NameSets {
  /** The names by their ids. */
  readonly names: ByteText[] = [];
  /** About how much memory the sets take. */
  bytes = 0;
  private readonly ids = new Map<ByteText, number>();
  private readonly ranks: number[] = [];
  /** The id above each one, or -1 for a root. */
  private up: Int32Array = new Int32Array(16);

  constructor(private readonly round: number) {}

  /** Adds the name as a set of its own if it is new. */
  idOf(name: ByteText): number {
    const known = this.ids.get(name);
    if (known !== undefined) return known;
    const id = this.names.push(name) - 1;
    if (id === this.up.length) this.up = grown(this.up, 2 * id);
    this.up[id] = -1;
    this.ids.set(name, id);
    this.ranks.push(rankOf(name, this.round));
    this.bytes += bytesOfName(name);
    return id;
  }

  unite(one: number, other: number): void {
    const { up, ranks } = this;
    const [a, b] = [this.rootOf(one), this.rootOf(other)];
    if (a === b) return;
    if (ranks[a] <= ranks[b]) up[b] = a;
    else up[a] = b;
  }

  /** Halves the way to the root, for the next search. */
  rootOf(id: number): number {
    const { up } = this;
    let at = id;
    for (; up[at] >= 0; at = up[at]) if (up[up[at]] >= 0) up[at] = up[up[at]];
    return at;
  }

  /** Gives each name that is not a root, with its root. These links connect just what the united ones did. */
  *links(): Generator<[name: ByteText, root: ByteText]> {
    for (const [id, name] of this.names.entries()) if (this.up[id] >= 0) yield [name, this.names[this.rootOf(id)]];
  }
}
