// Writes finished groups: those of an --agg's right table, those of --group-by, and those of the pairs of each left
// row.
import { findByte, LF, viewOf } from '../../base/bytes.js';
import { FIELD_SEPARATOR } from '../../base/escapes.js';
import type { Kernel } from '../../kernel/kernel.js';
import type { Tally } from '../../rules/tally.js';
import { Projector } from '../computing/projector.js';
import type { JoinJob } from '../job.js';
import { NO_CHUNKS, Outputs, RESULT } from '../outputs.js';
import { RowWriter } from '../row-writer.js';
import type { KeyGrouping, PairGrouping, TableGrouping } from './grouping.js';
import type { GroupSink } from './merge-groups.js';
import { sortKeyAdder } from './sort-keys.js';
import { RIGHT } from './unmatched-groups.js';

/** Returns a sink that passes finished groups to `write`, which must append them to the result of `outputs`. */
const sinkOf = (outputs: Outputs, write: (...taken: Parameters<GroupSink['take']>) => void): GroupSink => ({
  take(...taken) {
    write(...taken);
    return outputs.full ? outputs.drain(true) : NO_CHUNKS;
  },
  flush: () => outputs.drain(),
});

/**
 * Returns a sink that writes a right table's groups as lines of the internal row format, each led by its key. `isRead`
 * says that a later stage reads those lines, and will count them as rows of the table.
 */
export function tableSink({ finish }: TableGrouping, tally: Tally, kernel: Kernel, isRead: boolean): GroupSink {
  const side = tally.counts.sides[RIGHT];
  const projector = new Projector(finish, tally.counts, kernel);
  return {
    count(groups, members) {
      side.matched += members - groups;
      if (isRead) side.rows -= groups;
    },
    take: (rows) => [{ channel: RESULT, bytes: projector.take(rows) }],
    flush: () => NO_CHUNKS,
  };
}

/** Returns a sink that writes the result of --group-by. */
export function resultSink(job: JoinJob, grouping: KeyGrouping, tally: Tally, kernel: Kernel): GroupSink {
  const { finish, sortKeys } = grouping;
  const outputs = new Outputs({ ...job, groupings: [], update: undefined, finish }, tally, kernel);
  const addSortKeys = sortKeys && sortKeyAdder(sortKeys, finish.fields, kernel);
  return sinkOf(outputs, (rows, groups) => {
    if (addSortKeys) addSortKeys(rows, outputs.result);
    else outputs.result.append(viewOf(rows), 0, rows.length);
    tally.counts.written += groups;
  });
}

const [ZERO] = Buffer.from('0');

/**
 * Returns a sink that writes each left row with its aggregates, as the step's join would if those were the right
 * table's columns. A line from the projector has the sort key, the fields of both sides, and last the number of
 * partners.
 */
export function leftRowSink(job: JoinJob, grouping: PairGrouping, tally: Tally, kernel: Kernel): GroupSink {
  const outputs = new Outputs({ ...job, groupings: job.groupings?.slice(1) }, tally, kernel);
  const projector = new Projector(grouping.finish, tally.counts, kernel);
  const writer = new RowWriter(grouping.layout, outputs.result);
  return sinkOf(outputs, (rows, groups) => {
    const lines = projector.take(rows);
    const view = viewOf(lines);
    for (let start = 0, end = 0; start < lines.length; start = end + 1) {
      end = findByte(LF, view, start, lines.length);
      if (grouping.keepsSortKey) outputs.result.append(view, start, findByte(FIELD_SEPARATOR, view, start, end) + 1);
      writer.point(0, view, start, end);
      if (lines[end - 1] === ZERO && lines[end - 2] === FIELD_SEPARATOR) writer.pointAtNone(RIGHT);
      else writer.point(RIGHT, view, start, end);
      writer.write();
    }
    tally.counts.written += groups;
  });
}
