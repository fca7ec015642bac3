// Tells the kernel what a diff compares, runs it on sorted keys, and moves its counts into the tally.
import { escapeCell, NULL_CELL } from '../../base/escapes.js';
import { OUTPUT_LENGTH, PICKED, ROW_COUNT, WRITE_PROGRAM, WRITTEN } from '../../kernel/area.js';
import * as layout from '../../kernel/diff.js';
import type { Kernel } from '../../kernel/kernel.js';
import { ProgramWriter } from '../../kernel/program-writer.js';
import { NEW, OLD } from '../../rules/diff/comparison.js';
import type { Tally } from '../../rules/tally.js';
import type { DiffJob } from '../job.js';
import type { CellRule } from './cell-rules.js';

export class KernelDiffer {
  private readonly program: Int32Array;
  private readonly picked: Int32Array;

  constructor(
    private readonly job: DiffJob,
    rules: CellRule[],
    private readonly kernel: Kernel,
    private readonly tally: Tally,
  ) {
    const address = kernel.address + WRITE_PROGRAM;
    const hasKey = Number(job.diff.key.length > 0);
    const program =
      diffProgram(address, job, rules).set(layout.HAS_KEY, hasKey).finish() ??
      (new ProgramWriter(address, layout.DIFF_HEADER_BYTES).set(layout.HAS_KEY, hasKey).finish() as Int32Array);
    this.program = kernel.words(WRITE_PROGRAM, program.length);
    this.program.set(program);
    this.picked = kernel.words(PICKED);
  }

  /** The addresses of the entries whose keys the last call of `diffKeys` found in only one table. */
  get unmatchedEntries(): Int32Array {
    return this.picked.subarray(0, this.kernel.results[ROW_COUNT / 4]);
  }

  /**
   * Has the kernel compare the sorted keys from the slot `from` up to `end`, and returns the slot at which it stopped.
   * The new table's entries start at the address `newStart`. `handedBack` has a bit for each kind of change that is
   * left to the caller.
   */
  diffKeys(from: number, end: number, newStart: number, handedBack: number): number {
    const { wasm, output, results } = this.kernel;
    const next = wasm.diffKeys(from, end, newStart, handedBack, output.length, this.job.tuning.chunkBytes);
    output.length = results[OUTPUT_LENGTH / 4];
    this.tally.counts.written += results[WRITTEN / 4];
    this.tally.counts.kernelWritten += results[WRITTEN / 4];
    return next;
  }

  /** Moves what the kernel has counted into the tally. */
  collectCounts(): void {
    const { program } = this;
    const { sides, diff } = this.tally.counts;
    const taken = (word: number): number => {
      const count = program[word];
      program[word] = 0;
      return count;
    };
    const keys = Array.from({ length: layout.KEY_KINDS }, (_, kind) => taken(layout.KEY_COUNTS / 4 + kind));
    for (const side of sides) side.matched += keys[layout.SAME] + keys[layout.CHANGED];
    sides[OLD].unmatched += keys[layout.REMOVED];
    sides[NEW].unmatched += keys[layout.ADDED];
    diff.changed += keys[layout.CHANGED];
    diff.repeatedKeys += keys[layout.REPEATED];
    const first = program[layout.COLUMNS / 4] - program.byteOffset + layout.COLUMN_CHANGES;
    for (let column = 0; column < program[layout.COLUMNS / 4 + 1]; column++)
      diff.columns[column] += taken((first + layout.COLUMN_BYTES * column) / 4);
  }
}

function diffProgram(address: number, { diff, rules: keyRules }: DiffJob, rules: CellRule[]): ProgramWriter {
  const writer = new ProgramWriter(address, layout.DIFF_HEADER_BYTES);
  const columns = rules.map(({ column, normalisers }, place) => {
    const { amount = 0, percent = 0 } = column.tolerance ?? {};
    const entry = [
      diff.key.includes(place) ? layout.KEY_COLUMN : kindOf(rules[place], keyRules.ignoreCase),
      ...writer.text(escapeCell(column.name)),
      ...normalisers.map(({ values }) => values.kernelScale),
      Math.min(...normalisers.map(({ exactDigits }) => exactDigits)),
      ...new Int32Array(Float64Array.of(Number(amount), Number(percent) / 100).buffer),
    ];
    return [...entry, ...Array(layout.COLUMN_BYTES / 4 - entry.length).fill(0)];
  });
  for (const [kind, word] of ['changed', 'removed', 'added'].entries())
    writer.set(layout.CHANGE_WORDS + 8 * kind, writer.text(word));
  const { trim, ignoreCase, ignoreAccents, ignorePunctuation } = keyRules;
  const nulls = [NULL_CELL, ...diff.nullWords.map(escapeCell)];
  return writer
    .set(layout.COLUMNS, writer.list(columns))
    .set(layout.KEY_COLUMNS, writer.list(diff.key))
    .set(layout.NULL_TEXTS, writer.list(nulls.map((text) => writer.text(text))))
    .set(layout.NULL_OUTPUT, writer.text(diff.nullCell))
    .set(layout.ROW_WIDTH, diff.givesRows ? diff.rowWidth : 0)
    .set(layout.FOLDS_TEXT, Number(Boolean(trim || ignoreCase || ignoreAccents || ignorePunctuation)));
}

function kindOf({ column: { part, isTruthValue, isNested } }: CellRule, ignoreCase = false): number {
  if (isNested) return layout.NESTED_COLUMN;
  if (part.scale.kind === 'text') return ignoreCase || isTruthValue ? layout.CASELESS_COLUMN : layout.TEXT_COLUMN;
  if (part.scale.kind === 'number') return layout.NUMBER_COLUMN;
  return part.hasOneSpelling ? layout.TEXT_COLUMN : layout.TIME_COLUMN;
}
