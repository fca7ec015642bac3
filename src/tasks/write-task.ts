// The task that converts a result from the internal row format to its final format, as the last stage of a job.

import { bufferOf, viewOf } from '../base/bytes.js';
import { formatOf } from '../formats/formats.js';
import { resultReader } from '../formats/inner/format.js';
import type { Job } from '../operators/job.js';
import { Outputs, RESULT } from '../operators/outputs.js';
import type { TableBlock, Task } from '../operators/task.js';
import type { Tally } from '../rules/tally.js';

/** Makes the task that takes any key off each line, and writes the rows in the result's format. */
export function write({ job }: { job: Job }, tally: Tally): Task<TableBlock> {
  const rowsOf = resultReader(job.tables[0].format);
  if (job.finish) {
    const outputs = new Outputs(job, tally);
    return {
      take({ bytes }) {
        const rows = rowsOf(bufferOf(bytes));
        outputs.result.append(viewOf(rows), 0, rows.length);
        return outputs.drain();
      },
    };
  }
  const writeRows = formatOf(job.outputs[RESULT]).writer(job.spelling, tally.counts.escapes[RESULT]);
  return {
    take: ({ bytes }) => (bytes.length > 0 ? [{ channel: RESULT, bytes: writeRows(rowsOf(bufferOf(bytes))) }] : []),
  };
}
