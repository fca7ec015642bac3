// Decides whether a probe stage may copy the large table's Parquet columns into the result without decoding them.
import type { TypedSpec } from '../formats/format.js';
import { isTypedName, TYPED_FORMATS } from '../formats/registry.js';
import { type JoinJob, resultFormatOf } from '../operators/job.js';

/**
 * A row group is kept whole only if it takes at most this share of the memory that the build side leaves. The share
 * does not depend on the number of threads, so that threads never change the result's bytes.
 */
const GROUP_SHARE = 1 / 16;
const LARGEST_GROUP_BYTES = 256 << 20;
/** However little memory is left, a row group is kept whole if it takes at most this many times `Tuning.blockBytes`. */
const LEAST_BLOCKS = 4;

/**
 * Returns the job with its probe side marked to pass columns through undecoded, if that table and the result have the
 * same format and the format supports it.
 */
export function withPassThrough(job: JoinJob, probe: number, spareBytes: number): JoinJob {
  const table = job.tables[probe];
  const { name } = table.format;
  const isPossible = isTypedName(name) && TYPED_FORMATS[name].passesThrough && resultFormatOf(job).name === name;
  // One-to-one and fuzzy joins can't pass columns through, as they write a row after its block has been released.
  if (!isPossible || job.oneToOne || job.fuzzy || !table.fields.some((field) => field.resultColumns)) return job;
  const share = Math.ceil(Math.min(GROUP_SHARE * spareBytes, LARGEST_GROUP_BYTES));
  const wholeGroupBytes = Math.max(share || 0, LEAST_BLOCKS * job.tuning.blockBytes);
  const format = { ...(table.format as TypedSpec), wholeGroupBytes };
  return { ...job, tables: job.tables.with(probe, { ...table, format }) };
}
