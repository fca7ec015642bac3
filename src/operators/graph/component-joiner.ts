// What each round of --components does with one partition. `component-operator.ts` says how the rounds fit together.
import { findByte, LF, TAB, textAt } from '../../base/bytes.js';
import { FIELD_SEPARATOR } from '../../base/escapes.js';
import type { ByteText } from '../../base/text.js';
import { Kernel } from '../../kernel/kernel.js';
import type { ComponentRound, SizedComponent } from '../../rules/components.js';
import type { Tally } from '../../rules/tally.js';
import { type SpoolReader, spoolReader } from '../exchange/entries.js';
import type { Spool } from '../exchange/exchange.js';
import type { SelfJoinJob } from '../job.js';
import { type Chunk, Outputs } from '../outputs.js';
import { bytesOfName, NameSets, rankOf } from './name-sets.js';

// A record has a tag, a vertex and one other text. That is a neighbour, the vertex's pick, or a member's spelling.
export const LINK = 0x4c;
const PICK = 0x50;
export const MEMBER = 0x4d;

/** Says what to do with the records of each tag. Those of other tags are passed over. */
type Visitors = Partial<Record<number, (vertex: ByteText, other: ByteText) => void>>;

export class ComponentJoiner {
  private readonly read: SpoolReader;
  private readonly outputs: Outputs;

  constructor(
    job: SelfJoinJob,
    private readonly round: ComponentRound,
    private readonly tally: Tally,
  ) {
    this.read = spoolReader(Kernel.alone(), job.tuning.windowBytes);
    this.outputs = new Outputs(job, tally);
  }

  *join(spool: Spool): Generator<Chunk> {
    const { step } = this.round;
    if (step === 'choose') yield* this.choose(spool);
    else if (step === 'rename') yield* this.rename(spool);
    else if (step === 'merge') yield* this.merge(spool);
    else yield* this.label(spool);
    yield* this.outputs.drain();
  }

  private *choose(spool: Spool): Generator<Chunk> {
    const { number } = this.round;
    const { counts } = this.tally.components;
    const picks = new Map<ByteText, ByteText>();
    const spellings = new Map<ByteText, ByteText>();
    yield* this.visit(spool, {
      [LINK]: (vertex, other) => {
        const pick = picks.get(vertex) ?? vertex;
        const order = rankOf(other, number) - rankOf(pick, number);
        picks.set(vertex, order < 0 || (order === 0 && other < pick) ? other : pick);
      },
      [MEMBER]: (vertex, spelling) => {
        // In the first round a vertex has one member, which each mapper may have spelled in its own way.
        if (number > 1) this.write(MEMBER, vertex, spelling);
        else if (spelling <= (spellings.get(vertex) ?? spelling)) spellings.set(vertex, spelling);
      },
    });
    // A link has come to both of its ends. One end is renamed here, and the other in the next round.
    yield* this.visit(spool, {
      [LINK]: (vertex, other) => {
        if (vertex < other) this.write(LINK, other, picks.get(vertex) ?? vertex);
      },
    });
    yield* this.writeAll(PICK, picks);
    yield* this.writeAll(MEMBER, spellings);
    for (const vertex of picks.keys()) counts.linkedBytes += bytesOfName(vertex);
    for (const vertex of spellings.keys()) counts.nameBytes += bytesOfName(vertex);
  }

  private *rename(spool: Spool): Generator<Chunk> {
    const { counts } = this.tally.components;
    const picks = new Map<ByteText, ByteText>();
    yield* this.visit(spool, { [PICK]: (vertex, pick) => picks.set(vertex, pick) });
    yield* this.visit(spool, {
      [MEMBER]: (vertex, spelling) => this.write(MEMBER, picks.get(vertex) ?? vertex, spelling),
      [LINK]: (vertex, other) => {
        const pick = picks.get(vertex) ?? vertex;
        if (pick === other) return;
        this.write(LINK, pick, other);
        counts.linkedBytes += bytesOfName(pick) + bytesOfName(other);
      },
    });
  }

  private *merge(spool: Spool): Generator<Chunk> {
    const sets = new NameSets(this.round.number);
    yield* this.visit(spool, {
      [LINK]: (vertex, other) => sets.unite(sets.idOf(vertex), sets.idOf(other)),
      [MEMBER]: (vertex, spelling) => this.write(MEMBER, vertex, spelling),
    });
    yield* this.writeAll(PICK, sets.links());
  }

  private *label(spool: Spool): Generator<Chunk> {
    const { tally, outputs, round } = this;
    const sets = new NameSets(round.number);
    if (round.step === 'merge and label')
      yield* this.visit(spool, { [LINK]: (vertex, other) => sets.unite(sets.idOf(vertex), sets.idOf(other)) });
    const components = new Map<number, SizedComponent>();
    const componentOf = (vertex: ByteText, spelling: ByteText): SizedComponent => {
      const root = sets.rootOf(sets.idOf(vertex));
      const component = components.get(root) ?? [spelling, 0];
      if (component[1] === 0) components.set(root, component);
      return component;
    };
    yield* this.visit(spool, {
      [MEMBER]: (vertex, spelling) => {
        const component = componentOf(vertex, spelling);
        if (spelling < component[0]) component[0] = spelling;
        component[1]++;
      },
    });
    yield* this.visit(spool, {
      [MEMBER]: (vertex, spelling) => {
        outputs.result.appendText(`${spelling}\t${componentOf(vertex, spelling)[0]}\n`);
        tally.counts.written++;
      },
    });
    for (const component of components.values())
      if (tally.components.count(component[1])) tally.components.offer(component);
  }

  /** Reads the partition through once, and gives the chunks that the visitors fill. */
  private *visit(spool: Spool, visitors: Visitors): Generator<Chunk> {
    for (const { count, view, starts, ends } of this.read(spool)) {
      for (let row = 0; row < count; row++) {
        const visitor = visitors[view.getUint8(starts[row])];
        if (!visitor) continue;
        const tab = findByte(TAB, view, starts[row] + 2, ends[row]);
        visitor(textAt(view, starts[row] + 2, tab), textAt(view, tab + 1, ends[row]));
        if (this.outputs.full) yield* this.outputs.drain();
      }
    }
  }

  private *writeAll(tag: number, records: Iterable<[vertex: ByteText, other: ByteText]>): Generator<Chunk> {
    for (const [vertex, other] of records) {
      if (tag === MEMBER || other !== vertex) this.write(tag, vertex, other);
      if (this.outputs.full) yield* this.outputs.drain();
    }
  }

  /** Writes a record for the next round, as a line of the inner format whose key is the vertex. */
  private write(tag: number, vertex: ByteText, other: ByteText): void {
    const out = this.outputs.result;
    out.appendText(vertex);
    out.appendByte(FIELD_SEPARATOR);
    out.appendByte(tag);
    out.appendText(other);
    out.appendByte(LF);
  }
}
