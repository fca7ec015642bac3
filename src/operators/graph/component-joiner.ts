// Processes one partition in a round of --components. component-operator.ts says how the rounds fit together.
import { findByte, LF, TAB, textAt } from '../../base/bytes.js';
import { FIELD_SEPARATOR } from '../../base/escapes.js';
import type { Rows } from '../../base/rows.js';
import { Kernel } from '../../kernel/kernel.js';
import type { ComponentRound } from '../../rules/components.js';
import type { Tally } from '../../rules/tally.js';
import { type SpoolReader, spoolReader } from '../exchange/entries.js';
import type { Spool } from '../exchange/exchange.js';
import type { SelfJoinJob } from '../job.js';
import { type Chunk, Outputs } from '../outputs.js';
import { bytesOfName, NameSets, NONE } from './name-sets.js';
import { Span } from './span.js';

// The rounds of --components exchange records of a tag, a vertex and one other name. The tag says what that name is: a
// neighbour (LINK), the neighbour that the vertex is to be merged into (PICK), or a name that has been merged into the
// vertex (MEMBER).
export const LINK = 0x4c;
const PICK = 0x50;
export const MEMBER = 0x4d;

/** A callback for each kind of record that the rounds of --components exchange. A kind with no callback is skipped. */
type Visitors = { [Kind in 'link' | 'pick' | 'member']?: (vertex: Span, other: Span) => void };

export class ComponentJoiner {
  private readonly read: SpoolReader;
  private readonly outputs: Outputs;
  private readonly vertices: NameSets;
  /**
   * The names that the first round of --components has seen, each labelled with the first of its spellings in byte
   * order.
   */
  private readonly spellings: NameSets;
  private readonly vertex = new Span();
  private readonly other = new Span();

  constructor(
    job: SelfJoinJob,
    private readonly round: ComponentRound,
    private readonly tally: Tally,
  ) {
    this.read = spoolReader(Kernel.withOwnHeap(), job.tuning.windowBytes);
    this.outputs = new Outputs(job, tally);
    this.vertices = new NameSets(round.number);
    this.spellings = new NameSets(round.number);
  }

  *join(spool: Spool): Generator<Chunk> {
    const { step } = this.round;
    this.vertices.clear();
    if (step === 'choose') yield* this.choose(spool);
    else if (step === 'rename') yield* this.rename(spool);
    else if (step === 'merge') yield* this.merge(spool);
    else yield* this.label(spool);
    yield* this.outputs.drain();
  }

  /**
   * Lets each vertex pick its lowest neighbour. In `NameSets`, the vertex's label is its pick, and its value is the
   * lowest rank so far.
   */
  private *choose(spool: Spool): Generator<Chunk> {
    const { vertices, round } = this;
    const { counts } = this.tally.components;
    const spellings = this.spellings.clear();
    yield* this.visit(spool, {
      link(vertex, other) {
        const id = vertices.idOf(vertex);
        const rank = vertices.rankOf(other);
        if (rank >= (vertices.hasLabel(id) ? vertices.valueAt(id) : vertices.rankOf(vertex))) return;
        vertices.setLabel(id, other);
        vertices.setValue(id, rank);
      },
      member: (vertex, spelling) => {
        // In the first round of finding components, a vertex still stands for one name. Mappers may have sent different
        // variants of that name, as under --ignore-case, and only the first in byte order is kept.
        if (round.number === 1) spellings.offerLabel(spellings.idOf(vertex), spelling);
        else this.write(MEMBER, vertex, spelling);
      },
    });
    // Each link between two vertices was sent to both of them. Here one end is replaced by the vertex that it is merged
    // into, and the other end is replaced in the next round.
    yield* this.visit(spool, {
      link: (vertex, other) => {
        if (vertex.compare(other) < 0) this.write(LINK, other, this.pickOf(vertex));
      },
    });
    yield* this.eachName(vertices, (id, vertex) => {
      if (vertices.hasLabel(id)) this.write(PICK, vertex, vertices.labelOf(id));
      counts.linkedBytes += bytesOfName(vertex);
    });
    yield* this.eachName(spellings, (id, vertex) => {
      this.write(MEMBER, vertex, spellings.labelOf(id));
      counts.nameBytes += bytesOfName(vertex);
    });
  }

  private *rename(spool: Spool): Generator<Chunk> {
    const { vertices } = this;
    const { counts } = this.tally.components;
    yield* this.visit(spool, { pick: (vertex, pick) => vertices.setLabel(vertices.idOf(vertex), pick) });
    yield* this.visit(spool, {
      member: (vertex, spelling) => this.write(MEMBER, this.pickOf(vertex), spelling),
      link: (vertex, other) => {
        const pick = this.pickOf(vertex);
        if (pick.compare(other) === 0) return;
        this.write(LINK, pick, other);
        counts.linkedBytes += bytesOfName(pick) + bytesOfName(other);
      },
    });
  }

  private *merge(spool: Spool): Generator<Chunk> {
    const { vertices } = this;
    yield* this.visit(spool, { link: this.unite, member: (vertex, spelling) => this.write(MEMBER, vertex, spelling) });
    yield* this.eachName(vertices, (id, vertex) => {
      const root = vertices.rootOf(id);
      if (root !== id) this.write(PICK, vertex, vertices.nameOf(root, this.other));
    });
  }

  /**
   * Writes each name with the first name of its component. In `NameSets`, a component's root has that first name as its
   * label, and the number of members as its value.
   */
  private *label(spool: Spool): Generator<Chunk> {
    const { vertices, tally, outputs } = this;
    const rootOf = (vertex: Span): number => vertices.rootOf(vertices.idOf(vertex));
    if (this.round.step === 'merge and label') yield* this.visit(spool, { link: this.unite });
    yield* this.visit(spool, {
      member(vertex, spelling) {
        const root = rootOf(vertex);
        vertices.offerLabel(root, spelling);
        vertices.setValue(root, vertices.valueAt(root) + 1);
      },
    });
    yield* this.visit(spool, {
      member(vertex, spelling) {
        spelling.appendTo(outputs.result, TAB);
        vertices.labelOf(rootOf(vertex)).appendTo(outputs.result, LF);
        tally.counts.written++;
      },
    });
    for (let id = 0; id < vertices.size; id++) {
      if (!vertices.hasLabel(id)) continue;
      // The count is read as unsigned, so that a component can have over four billion names.
      const names = vertices.valueAt(id) >>> 0;
      const { view, start, end } = vertices.labelOf(id);
      if (tally.components.count(names)) tally.components.offer([textAt(view, start, end), names]);
    }
  }

  private readonly unite = (vertex: Span, other: Span): void =>
    this.vertices.unite(this.vertices.idOf(vertex), this.vertices.idOf(other));

  private pickOf(vertex: Span): Span {
    const id = this.vertices.find(vertex);
    return id !== NONE && this.vertices.hasLabel(id) ? this.vertices.labelOf(id) : vertex;
  }

  /** Reads the partition once, calls the visitor of each record, and yields the output whenever it is full. */
  private *visit(spool: Spool, visitors: Visitors): Generator<Chunk> {
    for (const rows of this.read(spool)) {
      for (let row = 0; row < rows.count; ) {
        row = this.visitRows(rows, row, visitors);
        if (this.outputs.full) yield* this.outputs.drain();
      }
    }
  }

  /** Visits a batch's records until the output is full, and returns the row to resume at. */
  private visitRows({ count, view, starts, ends }: Rows, from: number, { link, pick, member }: Visitors): number {
    const { vertex, other, outputs } = this;
    let row = from;
    for (; row < count && !outputs.full; row++) {
      const tag = view.getUint8(starts[row]);
      const visitor = tag === LINK ? link : tag === PICK ? pick : member;
      if (!visitor) continue;
      const tab = findByte(TAB, view, starts[row] + 1, ends[row]);
      visitor(vertex.set(view, starts[row] + 1, tab), other.set(view, tab + 1, ends[row]));
    }
    return row;
  }

  private *eachName(names: NameSets, visit: (id: number, name: Span) => void): Generator<Chunk> {
    for (let id = 0; id < names.size; id++) {
      visit(id, names.nameOf(id));
      if (this.outputs.full) yield* this.outputs.drain();
    }
  }

  /** Writes a record for the next round, as a line of the internal row format whose key is the vertex. */
  private write(tag: number, vertex: Span, other: Span): void {
    const out = this.outputs.result;
    vertex.appendTo(out, FIELD_SEPARATOR);
    out.appendByte(tag);
    other.appendTo(out, LF);
  }
}
