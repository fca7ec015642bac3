// The operator that sorts the lines of a result. It partitions them by range, and joins nothing.

import { copyShared, findByte, LF, viewOf } from '../../base/bytes.js';
import { FIELD_SEPARATOR } from '../../base/escapes.js';
import { BATCH_ROWS, Rows } from '../../base/rows.js';
import type { ByteText } from '../../base/text.js';
import { INPUT, INPUT_BYTES, OUTPUT_LENGTH } from '../../kernel/area.js';
import type { Kernel } from '../../kernel/kernel.js';
import type { ExchangePlan, Method, Operator } from '../exchange/exchange.js';
import { keySampling } from '../exchange/route-rows.js';
import type { Job } from '../job.js';
import { Outputs } from '../outputs.js';
import type { BlockScanner } from '../task.js';
import type { KeyReducer } from './key-reducer.js';
import type { RowBuffer } from './row-buffer.js';
import { rangeRouter, sortedJoiner } from './sorted-partitions.js';

type SortPlan = ExchangePlan<Method & { operator: 'sort' }, Job, ByteText>;

/** Sorts a finished result. The job's one table is that result, in the internal row format, and no rows are counted. */
export const sortOperator: Operator<SortPlan> = {
  sampling: keySampling<SortPlan>(({ method }, _table, _tally, kernel) => lineScanner(method.by, kernel)),

  router: (plan, routing) => rangeRouter(plan, routing, (_, kernel) => lineScanner(plan.method.by, kernel)),

  joiner(plan, workspace) {
    const { job } = plan;
    const emptyRow = (job.kind === 'join' && job.layout.emptyRow) || '';
    return sortedJoiner(plan, workspace, 'range', (kernel) => {
      const { wasm, output, results } = kernel;
      const outputs = new Outputs(job, workspace.tally, kernel);
      return {
        outputs,
        reducerOf: ([buffer]) => rowCopier(buffer, outputs, emptyRow),
        inKernel(from, end) {
          const next = wasm.writeSorted(from, end, output.length, job.tuning.chunkBytes);
          output.length = results[OUTPUT_LENGTH / 4];
          return next;
        },
      };
    });
  },
};

/**
 * Makes a scanner for the lines that are to be sorted. A line may start with a sort key and a field separator, which
 * are not part of its row.
 */
function lineScanner(by: 'key' | 'cells', kernel: Kernel): BlockScanner<Rows> {
  const ownRows = new Rows();
  return {
    lines: 0,
    *scan({ bytes }) {
      const fits = bytes.length <= INPUT_BYTES;
      if (fits) copyShared(bytes, kernel.region(INPUT, INPUT_BYTES));
      else ownRows.view = viewOf(bytes);
      const [rows, first] = fits ? [kernel.rows, kernel.address + INPUT] : [ownRows, 0];
      for (let line = first, last = first + bytes.length; line < last; ) {
        for (rows.clear(); line < last && rows.count < BATCH_ROWS; ) {
          const end = findByte(LF, rows.view, line, last);
          const separator = findByte(FIELD_SEPARATOR, rows.view, line, end);
          const start = separator < end ? separator + 1 : line;
          if (by === 'key') rows.add(start, end, line, separator);
          else rows.add(start, end, start, end);
          line = end + 1;
        }
        yield rows;
      }
    },
  };
}

/**
 * Makes a reducer that writes each row of a key as one line. It writes `emptyRow` in place of a row that has no bytes.
 */
function rowCopier(buffer: RowBuffer, outputs: Outputs, emptyRow: ByteText): KeyReducer {
  return {
    needsRows: () => true,
    *reduce() {
      for (let index = 0, pages = buffer.seal(); index < pages; index++) {
        const page = buffer.pageAt(index);
        for (let row = 0; row < page.count; row++) {
          if (page.start(row) === page.end(row)) outputs.result.appendText(emptyRow);
          outputs.result.appendClosed(page.view, page.start(row), page.end(row), LF);
        }
        if (outputs.full) yield* outputs.drain();
      }
    },
    finish: () => outputs.drain(),
  };
}
