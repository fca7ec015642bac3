// The last task of a job whose result was left in the inner format.

import { bufferOf } from '../base/bytes.js';
import { formatOf } from '../formats/formats.js';
import { resultReader } from '../formats/inner/format.js';
import type { Job } from '../operators/job.js';
import { RESULT } from '../operators/outputs.js';
import type { TableBlock, Task } from '../operators/task.js';
import type { Tally } from '../rules/tally.js';

/** Takes the key off each line that has one, and writes the rows in the result's format. */
export function write({ job }: { job: Job }, { counts }: Tally): Task<TableBlock> {
  const rowsOf = resultReader(job.tables[0].format);
  const writeRows = formatOf(job.outputs[RESULT]).writer(job.spelling, counts.escapes[RESULT]);
  return {
    take: ({ bytes }) => (bytes.length > 0 ? [{ channel: RESULT, bytes: writeRows(rowsOf(bufferOf(bytes))) }] : []),
  };
}
