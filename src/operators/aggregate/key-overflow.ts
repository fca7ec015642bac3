// Finds the distinct keys of a set that is too large for memory, by splitting it on disk until each part fits.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { Rows } from '../../base/rows.js';
import { appendEntry, type SpoolReader } from '../exchange/entries.js';
import type { ExchangePlan, Spool, Workspace } from '../exchange/exchange.js';
import { rowSplitter } from '../exchange/route-rows.js';
import { runOf, Spill } from '../exchange/spill.js';
import { splitting } from '../exchange/split.js';
import type { KeyOverflow } from './distinct-count.js';
import { KEY_OVERHEAD, KeyTable } from './key-table.js';

export class SpilledKeys implements KeyOverflow {
  private readonly spill: Spill;

  constructor(
    private readonly plan: ExchangePlan,
    private readonly workspace: Workspace,
    private readonly read: SpoolReader,
  ) {
    this.spill = new Spill(1, workspace);
  }

  get memory(): number {
    return this.plan.memory;
  }

  get isEmpty(): boolean {
    return this.spill.partitions === 0;
  }

  /** Moves the distinct keys of an in-memory hash table to the disk, and leaves the hash table empty. */
  add(table: KeyTable): void {
    const { keys, starts, count } = table;
    const [key, entries] = [new Rows(keys.view), new ByteBuffer()];
    for (let number = 0, written = 0; number < count; number++) {
      key.clear().add(starts[number], starts[number + 1], starts[number], starts[number + 1]);
      appendEntry(key, 0, entries);
      if (number + 1 < count && entries.length < this.plan.job.tuning.windowBytes) continue;
      this.spill.write(0, runOf({ bytes: entries.take(), rows: number + 1 - written }));
      written = number + 1;
    }
    table.clear();
  }

  drain(visit: (view: DataView, start: number) => void): void {
    const { plan, spill } = this;
    const table = new KeyTable(plan.job.tuning.hashMask);
    const visitDistinct = ([spool]: Spool[]): [] => {
      for (const { count, view, keyStarts, keyEnds } of this.read(spool)) {
        for (let row = 0; row < count; row++) {
          const known = table.count;
          if (table.numberOf(view, keyStarts[row], keyEnds[row]) === known) visit(view, keyStarts[row]);
        }
      }
      table.clear();
      return [];
    };
    const needOf = ([{ bytes, rows }]: Spool[]): number => bytes + KEY_OVERHEAD * rows;
    const parts = {
      needOf,
      joinInMemory: visitDistinct,
      split: rowSplitter(plan, 'hash'),
      joinIndivisible: visitDistinct,
    };
    Array.from(splitting(parts, plan, this.workspace)(spill.read(0)));
    spill.close();
  }
}
