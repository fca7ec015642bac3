// A thread's half of writing: from rows in the `cells` spelling to a frame of compressed pages.
import { isUtf8 } from 'node:buffer';
import { crc32 } from 'node:zlib';
import { ByteWriter } from 'hyparquet-writer/src/bytewriter.js';
import { serializeTCompactProtocol } from 'hyparquet-writer/src/thrift.js';
import { ByteBuffer } from '../../base/byte-buffer.js';
import { JoinError } from '../../base/errors.js';
import { ESCAPE } from '../../base/escapes.js';
import { type ByteText, shown } from '../../base/text.js';
import { CELL_BYTES, SLACK } from './codes.js';
import { FRAME_HEADER_BYTES, SUMMARY_BYTES, SUMMARY_TEXT_BYTES, writeSummary } from './frames.js';
import { type Area, type Machine, Workshop, type Workspace } from './machine.js';
import { GIVE_ENCODING } from './output-schema.js';
import { bitsFor } from './pages.js';
import { rangeOf, rareParser } from './rare-values.js';
import type { Leaf, Shape } from './schema.js';
import { Misfit, Shredder } from './shredder.js';

/** A leaf's entries in the machine's memory. Levels are a byte each, and only entries with a value have a cell. */
interface Listed {
  count: number;
  repeats: number;
  levels: number;
  present: number;
  cells: number;
}

// Thrift's numbers.
const DATA_PAGE = 0;
const PLAIN = 0;
const RLE = 3;

const [LEAST, GREATEST] = [-(2n ** 63n), 2n ** 63n - 1n];

export class PageWriter {
  private readonly workshop = new Workshop();
  private readonly frame = new ByteBuffer();
  private readonly header = new ByteWriter();
  private machine!: Machine;
  private space!: Workspace;
  private page!: Area;
  private isAllUtf8 = true;

  constructor(private readonly columns: Shape[]) {}

  write(text: Buffer): Buffer {
    if (text.length === 0) return text;
    return this.workshop.run((space) => {
      this.machine = space.machine;
      this.space = space;
      this.page = space.area();
      return this.frameOf(text);
    });
  }

  private frameOf(text: Buffer): Buffer {
    const { space, frame, columns } = this;
    const { wasm } = this.machine;
    const from = space.area().hold(text);
    const rows = wasm.countRows(from, from + text.length);
    const lists = space.allocate(columns.length * rows * CELL_BYTES);
    const levels = space.allocate(rows);
    const padded = wasm.splitRows(from, from + text.length, columns.length, rows, lists);
    if (padded < 0) throw new Error(`a row for a Parquet file has more than its ${columns.length} cells`);
    const hasEscapes = padded > 0 || text.includes(ESCAPE);
    this.isAllUtf8 = isUtf8(text);
    frame.length = 0;
    frame.reserve(FRAME_HEADER_BYTES);
    frame.length = FRAME_HEADER_BYTES;
    for (const [index, column] of columns.entries()) {
      const cells = lists + index * rows * CELL_BYTES;
      if (!hasEscapes) this.machine.bytes.fill(1, levels, levels + rows);
      const present = hasEscapes ? wasm.dropNulls(cells, rows, levels) : rows;
      if (hasEscapes) wasm.unescapeCells(cells, present);
      this.addColumn(column, { count: rows, repeats: 0, levels, present, cells });
    }
    frame.view.setUint32(0, frame.length);
    frame.view.setUint32(4, rows);
    return frame.take();
  }

  private addColumn(column: Shape, listed: Listed): void {
    try {
      if (column.parts.length === 0) this.addPage(column.leaves[0], listed, column);
      else this.addNested(column, listed);
    } catch (error) {
      if (!(error instanceof Misfit)) throw error;
      const reason = `column ${shown(column.name)} has ${shown(error.text)}, which its ${column.type.kind} type can't hold`;
      throw new JoinError('BAD_ROW', reason, 'Write CSV or JSON Lines, which hold any value, or leave the column out.');
    }
  }

  private addNested(column: Shape, rows: Listed): void {
    const { machine, space } = this;
    const shredder = new Shredder(column);
    for (let row = 0, cell = 0; row < rows.count; row++) {
      shredder.addRow(machine.bytes[rows.levels + row] === 0 ? 'null' : machine.text(rows.cells, cell++));
    }
    const [cellArea, textArea, repeatArea, levelArea] = [space.area(), space.area(), space.area(), space.area()];
    for (const [leaf, entries] of shredder.entries) {
      const present = entries.texts.length;
      const cells = cellArea.fit(present * CELL_BYTES);
      textArea.holdTexts(entries.texts, cells);
      const repeats = repeatArea.hold(Buffer.from(entries.repeats));
      const levels = levelArea.hold(Buffer.from(entries.levels));
      this.addPage(leaf, { count: entries.levels.length, repeats, levels, present, cells }, column);
    }
  }

  private addPage(leaf: Leaf, listed: Listed, column: Shape): void {
    const { machine } = this;
    const { wasm } = machine;
    const { count, present, cells } = listed;
    if (!this.isAllUtf8 && (leaf.type.kind === 'string' || leaf.type.kind === 'json')) this.checkUtf8(listed, column);
    const texts = leaf.type.kind === 'string' && present > 0 ? this.textBounds(listed) : ['', ''];
    const valueBytes = leaf.width > 0 ? leaf.width * present : 4 * present + wasm.totalLength(cells, present);
    const start = this.page.fit(2 * (count + SLACK) + valueBytes);
    let end = start;
    if (leaf.repeat > 0) end = wasm.writeRuns(listed.repeats, count, bitsFor(leaf.repeat), end);
    end = wasm.writeRuns(listed.levels, count, bitsFor(leaf.level), end);
    end = this.writeValues(leaf, listed, end);
    const size = end - start;
    const stored = this.space.scratch.fit(size + (size >> 2) + SLACK);
    const storedEnd = wasm.compress(start, end, stored);
    this.append(machine.bytes.subarray(stored, storedEnd), size, listed, texts);
  }

  private textBounds({ cells, present }: Listed): ByteText[] {
    const { machine } = this;
    const bounds = this.space.scratch.fit(2 * CELL_BYTES);
    machine.wasm.findTextBounds(cells, present, bounds);
    return [0, 1].map((index) => {
      const [start, length] = machine.cell(bounds, index);
      return machine.bytes.toString('latin1', start, start + Math.min(length, SUMMARY_TEXT_BYTES));
    });
  }

  private writeValues(leaf: Leaf, { cells, present }: Listed, to: number): number {
    const { machine } = this;
    const { kind, width, scale, suffix } = leaf;
    const parse = rareParser(leaf);
    machine.rare = (bytes) => {
      const text = bytes.toString('latin1');
      const value = parse(text);
      if (!value) throw new Misfit(text);
      return value;
    };
    const [low, high] = (rangeOf(leaf.type) ?? [LEAST, GREATEST]).map((bound) =>
      bound < LEAST ? LEAST : bound > GREATEST ? GREATEST : bound,
    );
    return machine.wasm.parseValues(kind, width, scale, suffix === 'Z', low, high, cells, present, to);
  }

  private checkUtf8({ cells, present }: Listed, { name }: Shape): void {
    const { machine } = this;
    for (let cell = 0; cell < present; cell++) {
      const [start, length] = machine.cell(cells, cell);
      if (isUtf8(machine.bytes.subarray(start, start + length))) continue;
      const reason = `column ${shown(name)} has ${shown(machine.text(cells, cell))}, which is not UTF-8, as Parquet's text must be`;
      throw new JoinError('BAD_ROW', reason, GIVE_ENCODING);
    }
  }

  private append(stored: Buffer, size: number, { count, present }: Listed, texts: ByteText[]): void {
    const { frame, header } = this;
    const { wasm } = this.machine;
    header.index = 0;
    serializeTCompactProtocol(header, {
      field_1: DATA_PAGE,
      field_2: size,
      field_3: stored.length,
      field_4: crc32(stored) | 0,
      field_5: { field_1: count, field_2: PLAIN, field_3: RLE, field_4: RLE },
    });
    const storedBytes = header.index + stored.length;
    frame.reserve(SUMMARY_BYTES + storedBytes);
    writeSummary(frame, frame.length, {
      storedBytes,
      size: header.index + size,
      entries: count,
      nulls: count - present,
      least: wasm.least(),
      greatest: wasm.greatest(),
      texts,
    });
    frame.bytes.set(header.getBytes(), frame.length + SUMMARY_BYTES);
    frame.bytes.set(stored, frame.length + SUMMARY_BYTES + header.index);
    frame.length += SUMMARY_BYTES + storedBytes;
  }
}
