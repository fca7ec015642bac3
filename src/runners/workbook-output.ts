// Outputs that name the same workbook become its sheets: the result first, then the unmatched rows, then the report.
import type { Scope } from '../base/scope.js';
import type { FormatSpec } from '../formats/format.js';
import { checkedRows } from '../formats/xlsx/cell-writer.js';
import { PendingSheet, workbookOf } from '../formats/xlsx/shared-workbook.js';
import { sideName } from '../rules/join-types.js';
import { type Report, stepsIn } from '../rules/report.js';
import type { Output } from '../storage/file-system.js';
import type { Sink } from '../storage/sink.js';
import { scratchFileIn } from '../storage/spooled.js';
import { pageOf } from './report/page.js';
import { REPORT_COLUMNS, sheetRows } from './report/sheet.js';

export class WorkbookOutput {
  private readonly sheets = new Map<number, PendingSheet>();

  constructor(
    readonly file: Output,
    private readonly hasReport: boolean,
    private readonly scope: Scope,
  ) {}

  addSheet(channel: number, format: FormatSpec): Sink {
    const sheet = new PendingSheet('columns' in format ? format.columns : [], scratchFileIn(this.scope));
    this.sheets.set(channel, sheet);
    return sheet;
  }

  /** Writes the whole workbook, once every sheet has its rows. */
  async write(report: Report, withResult: boolean): Promise<void> {
    const names = sheetNames(report);
    const sheets = [...this.sheets].flatMap(([channel, sheet]): [string, PendingSheet][] =>
      channel > 0 || withResult ? [[names[channel], sheet]] : [],
    );
    if (this.hasReport) {
      const sheet = new PendingSheet(REPORT_COLUMNS, scratchFileIn(this.scope));
      await sheet.write(checkedRows(sheetRows(pageOf(report)), REPORT_COLUMNS));
      sheets.push(['Report', sheet]);
    }
    for await (const bytes of workbookOf(sheets)) {
      this.scope.signal.throwIfAborted();
      await this.file.write(bytes);
    }
  }
}

/** Returns the name of the sheet for each output: the result, and each table's unmatched rows. */
const sheetNames = (report: Report): string[] => [
  report.diff ? 'Changes' : 'Result',
  ...stepsIn(report).flatMap(({ tables }, step) =>
    tables.map((_, table) => `${report.steps ? `Step ${step + 1} unmatched` : 'Unmatched'} ${sideName(table)}`),
  ),
];
