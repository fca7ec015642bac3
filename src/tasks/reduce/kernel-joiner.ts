// Lets the kernel join the lines of mrjoin-reduce's input. It takes the keys whose lines all lie in one block, if the
// result is made of whole rows. `LineReducer` joins the other keys.
import { copyShared } from '../../base/bytes.js';
import type { ByteText } from '../../base/text.js';
import * as area from '../../kernel/area.js';
import type { Kernel } from '../../kernel/kernel.js';
import { ProgramWriter } from '../../kernel/program-writer.js';
import * as wire from '../../kernel/wire.js';
import type { JoinJob } from '../../operators/job.js';
import { EMITS } from '../../rules/join-types.js';
import { isWholePiece } from '../../rules/layout.js';
import type { Tally } from '../../rules/tally.js';
import type { WireReader } from './wire-reader.js';

export class KernelJoiner {
  private readonly input: Buffer;
  private readonly counts: Int32Array;
  /** The current block of input lines. It is cleared once it has been copied into the WebAssembly kernel's memory. */
  private block?: Uint8Array;
  private fits = false;
  private knownTags = 0;

  constructor(
    private readonly job: JoinJob,
    private readonly tally: Tally,
    private readonly kernel: Kernel,
  ) {
    this.input = kernel.region(area.INPUT, area.INPUT_BYTES);
    this.counts = kernel.words(area.PICKED, wire.LINE_COUNTS);
  }

  static suits({ layout }: JoinJob): boolean {
    const hasWholeRows = layout.pieces.every((_, table) => isWholePiece(layout, table));
    return !layout.fieldsAreCells && layout.pieces.length === layout.fieldCounts.length && hasWholeRows;
  }

  open(block: Uint8Array): void {
    this.block = block;
    this.fits = block.length <= this.input.length - area.OVERREAD;
  }

  /**
   * Joins as many keys as the kernel can. `lines` must be at the first line of a key, and is left at the first line of
   * the key that the caller has to go on with.
   */
  join(lines: WireReader): void {
    const { kernel, input, block, counts } = this;
    const { wasm, output, results } = kernel;
    // The WebAssembly kernel can join these lines only if the block fits in its input buffer, and if the output buffer
    // still lies in its memory. A very long row can make that buffer move elsewhere.
    if (!this.fits || !output.isInGivenMemory) return;
    if (block) copyShared(block, input).fill('x', block.length, block.length + area.OVERREAD);
    this.block = undefined;
    if (this.knownTags !== lines.tagTexts.length) this.loadProgram(lines.tagTexts);

    const first = kernel.address + area.INPUT;
    const next = wasm.joinLines(first + lines.start, output.length, this.job.tuning.chunkBytes);
    if (results[area.LINES / 4] === 0) return;
    output.length = results[area.OUTPUT_LENGTH / 4];
    lines.skipTo(next - first, results[area.LINES / 4]);
    const tallied = this.tally.counts;
    tallied.written += results[area.WRITTEN / 4];
    tallied.kernelWritten += results[area.WRITTEN / 4];
    for (let table = 0; table < 2; table++) {
      tallied.sides[table].unmatched += counts[table];
      tallied.sides[table].matched += counts[2 + table];
    }
  }

  private loadProgram(tags: [side: number, text: ByteText][]): void {
    const { kernel } = this;
    const { type, layout } = this.job;
    const { withLeft, withoutLeft, matched } = EMITS[type];
    const keys = [withLeft, withoutLeft, matched].map((emitted, place) => Number(emitted !== 'nothing') << (place + 1));
    const writer = new ProgramWriter(kernel.address + area.WRITE_PROGRAM, wire.JOINING_HEADER_BYTES)
      .set(wire.WRITTEN_TABLES, layout.pieces.length)
      .set(wire.WRITTEN_DELIMITER, layout.delimiter.charCodeAt(0))
      .set(wire.WRITTEN_KEYS, keys[0] | keys[1] | keys[2]);
    for (const [table, { filler }] of layout.pieces.entries())
      writer.set(wire.FILLERS + 8 * table, writer.text(filler));
    for (const [side, text] of tags) writer.set(wire.TAGS + 8 * side, writer.text(text));
    // If the settings are too large for their place in the WebAssembly kernel's memory, zeros are loaded instead. The
    // kernel then recognises no table's lines, and leaves them all to be joined in JavaScript.
    kernel
      .words(area.WRITE_PROGRAM, area.PROGRAM_BYTES / 4)
      .set(writer.finish() ?? new Int32Array(wire.JOINING_HEADER_BYTES));
    this.knownTags = tags.length;
  }
}
