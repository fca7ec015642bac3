import { readFileSync } from 'node:fs';
import type { Rows } from '../../base/rows.js';
import type { Block } from '../../formats/delimited/blocks.js';
import { type Accepts, FileScanner } from '../../formats/delimited/row-scanner.js';
import { BloomFilter } from '../../operators/hash/bloom-filter.js';
import { HeldTables } from '../../operators/hash/build-table.js';
import { HashJoin } from '../../operators/hash/hash-join.js';
import { noHits } from '../../operators/hash/match-counts.js';
import { intsOf, packHits, unpackHeld } from '../../operators/hash/serialise.js';
import type { Chunk } from '../../operators/outputs.js';
import type { JoinJob } from '../../rules/job.js';
import { roundOf } from '../../rules/rounds.js';
import { Tally } from '../../rules/tally.js';
import type { Work } from '../run-task.js';
import type { TaskSpec } from '../task-spec.js';
import { RouteTagger } from './route-tagger.js';
import { Tagger } from './tagger.js';

/** A block, and the tables that it has rows for. */
export interface MapInput {
  block: Block;
  tables: number[];
}

interface Emitter {
  emit(table: number, rows: Rows): Iterable<Chunk>;
  packHits?: () => string;
}

export function mapWork(spec: Omit<TaskSpec, 'files'>, accepts?: Accepts[]): Work<MapInput> {
  const { job } = spec;
  const tally = new Tally(job);
  const emitter = emitterFor(spec, tally);
  const scanners = job.tables.map((table, index) => new FileScanner(table, job, accepts?.[index]));
  return {
    tally,
    *take({ block, tables }) {
      for (const table of tables) yield* emitter.emit(table, scanners[table].scan(block));
    },
    finish: () => [],
    packHits: emitter.packHits,
  };
}

function emitterFor({ job, round, heldFile, filter, spread }: Omit<TaskSpec, 'files'>, tally: Tally): Emitter {
  if (job.kind === 'self-join') return new RouteTagger(round ?? roundOf(job.ancestry, 1), tally);
  if (heldFile) return mapSideJoin(job, heldFile, tally);
  const bloom = filter && { table: filter.table, bloom: new BloomFilter(intsOf(readFileSync(filter.file))) };
  return new Tagger(job, tally, { filter: bloom, spread });
}

/** No task knows which held rows the others matched, so each reports its hits and the driver finishes the join. */
function mapSideJoin(job: JoinJob, heldFile: string, tally: Tally): Emitter {
  const held = HeldTables.from(job, unpackHeld(readFileSync(heldFile)));
  const join = new HashJoin(job, held, tally);
  const hits = noHits(held.index.size);
  return {
    *emit(table, rows) {
      tally.read(table, rows);
      yield* join.stream(rows, hits);
      yield* join.flush();
    },
    packHits: () => packHits(hits),
  };
}
