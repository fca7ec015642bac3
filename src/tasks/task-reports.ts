// What a task on Hadoop reports to the driver when it ends: its tally and its result.
//
// A reducer leaves its report in a side file, and so do the mappers of a small job. The driver would take too long to
// read the reports of thousands of mappers, so those go through the shuffle instead, in partitions of their own that
// come after all rows. Each reducer adds the reports that it gets to its own.
import { ByteBuffer } from '../base/byte-buffer.js';
import { bufferOf } from '../base/bytes.js';
import type { Partition } from '../operators/exchange/exchange.js';
import type { TallyData } from '../rules/tally.js';
import { send } from './hadoop-streams.js';
import type { RecordWriter } from './shuffle-records.js';
import { REPORTS, SIDE_FOLDER } from './side-files.js';
import type { Reporting } from './task-spec.js';

export interface TaskReport {
  /**
   * The number of tasks whose reports have been added up in this one. From the total, the driver knows that no task was
   * lost.
   */
  tasks: number;
  tally?: TallyData;
  result?: unknown;
}

/** Mappers' reports cross the shuffle in partitions from this number on, which is above any partition of rows. */
const FIRST_REPORT_PARTITION = 1 << 20;

/** The table number under which mappers' reports cross the shuffle. */
export const REPORT_TABLE = 0;

export function endMapper(report: TaskReport, { reportReducers }: Reporting, shuffle: RecordWriter): void {
  if (!reportReducers) endTask('map', report);
  else {
    const partition = FIRST_REPORT_PARTITION + (shuffle.split % reportReducers);
    shuffle.writeBlock(partition, REPORT_TABLE, { bytes: Buffer.from(`${JSON.stringify(report)}\n`), rows: 1 });
    send('end');
  }
}

export function endTask(role: 'map' | 'reduce', report: TaskReport): void {
  send(`${SIDE_FOLDER}/${REPORTS}-${role}`, JSON.stringify(report));
  send('end');
}

/** Yields the partitions that hold rows, and passes each mapper's report to `take`, in the order of the splits. */
export function* takingReports(
  partitions: Iterable<Partition>,
  take: (report: TaskReport) => void,
): Generator<Partition> {
  for (const partition of partitions) {
    if (partition.number < FIRST_REPORT_PARTITION) yield partition;
    else {
      for (const { bytes } of partition.tables[REPORT_TABLE].blocks(new ByteBuffer(), 1))
        for (const line of String(bufferOf(bytes)).split('\n').slice(0, -1)) take(JSON.parse(line) as TaskReport);
    }
  }
}
