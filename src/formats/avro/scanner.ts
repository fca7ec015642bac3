// Reads a block's rows. The wanted fields of each are written as text into one buffer, and the others are passed over.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { bufferOf } from '../../base/bytes.js';
import type { Rows } from '../../base/rows.js';
import type { ByteText } from '../../base/text.js';
import type { Kernel } from '../../kernel/kernel.js';
import type { Block } from '../blocks.js';
import { ABSENT, matchColumns } from '../folder/match-columns.js';
import { columnsOf as columnsOfField, type Reading, type Scan, type Scanner, type TypedSpec } from '../format.js';
import { BatchBuilder, NO_VALUE } from '../typed/batch-builder.js';
import { namesOf } from '../typed/table.js';
import type { BlockDetail } from './blocks.js';
import { damaged, Input, located } from './input.js';
import { columnsOf, type Decoder, fieldsOf, longRow } from './schema.js';

/** Says how one field of an Avro record is decoded, and which of the table's columns gets its value. */
interface Step {
  decoder: Decoder;
  /** The number of the table's column that gets this field's value, or ABSENT if none does. */
  column: number;
  /** The steps for a record's own fields, if any of them is wanted as a column such as `user.id`. */
  inner?: Step[];
}

export class AvroScanner implements Scanner {
  lines = 0;
  readonly widest: number;
  private readonly builder: BatchBuilder;
  private readonly text = new ByteBuffer();
  private readonly wanted: number[];
  private plan?: { schema: string; steps: Step[] };

  constructor(
    private readonly spec: Scan,
    private readonly reading: Reading,
    kernel?: Kernel,
  ) {
    this.widest = spec.width ?? 0;
    this.builder = new BatchBuilder(spec, reading, kernel);
    this.wanted = [...new Set([...spec.key, ...spec.fields.flatMap((field) => columnsOfField(field, this.widest))])];
  }

  linesOfRows({ detail }: Block): number[] {
    return Array.from({ length: (detail as BlockDetail).rows }, (_, row) => row + 1);
  }

  *scan(block: Block): Generator<Rows> {
    const detail = block.detail as BlockDetail;
    const input = new Input(bufferOf(block.bytes));
    const steps = this.stepsFor(detail);
    for (this.lines = 0; this.lines < detail.rows; ) {
      this.readBatch(input, steps, detail.rows);
      yield this.builder.take();
    }
    if (input.at < input.bytes.length) throw located(damaged('a block has more rows than it says'), detail.file);
  }

  private readBatch(input: Input, steps: Step[], rows: number): void {
    const { builder, text, wanted } = this;
    const { starts } = builder.cells;
    const { maxRowBytes } = this.reading;
    try {
      while (this.lines < rows && !builder.full) {
        this.lines++;
        text.length = 0;
        for (const column of wanted) starts[column] = NO_VALUE;
        this.readFields(input, steps);
        if (text.length > maxRowBytes) throw longRow(maxRowBytes);
        builder.add(this.lines);
      }
    } catch (error) {
      throw located(error, undefined, this.lines);
    }
  }

  private readFields(input: Input, steps: Step[]): void {
    const { text } = this;
    for (const { decoder: declared, column, inner } of steps) {
      const decoder = declared.branches?.[input.count(declared.branches.length)] ?? declared;
      if (decoder.type.kind === 'null') continue;
      const { at } = input;
      if (inner) this.readFields(input, inner);
      if (column !== ABSENT) {
        const start = text.length;
        input.at = at;
        decoder.spell(input, text);
        // If a later cell makes `text` move to a larger buffer, this view still points at this cell in the old one.
        this.builder.cells.set(column, text.view, start, text.length);
      } else if (!inner) decoder.skip(input);
    }
  }

  /** The files of a table may each have a schema of their own. */
  private stepsFor({ schema, file }: BlockDetail): Step[] {
    const id = JSON.stringify(schema);
    if (this.plan?.schema === id) return this.plan.steps;
    const { columns, nested = [], unionByName = false } = this.spec.format as TypedSpec;
    const names = namesOf([...columns, ...nested]);
    const fields = columnsOf(schema, this.reading.maxRowBytes);
    const places = matchColumns(
      namesOf(columns),
      fields.map(({ name }) => name),
      unionByName,
      { file },
    );
    const wantedInner = new Map(
      this.wanted.filter((column) => column >= columns.length).map((column) => [names[column], column]),
    );
    const stepOf = (decoder: Decoder, name: ByteText, column = ABSENT): Step => {
      const inner = fieldsOf(decoder).map((field) => {
        const path = `${name}.${field.name}`;
        return stepOf(field.decoder, path, wantedInner.get(path));
      });
      return { decoder, column, inner: inner.some((step) => step.column !== ABSENT || step.inner) ? inner : undefined };
    };
    const columnAt = new Map(places.map((place, column) => [place, column]));
    const wanted = new Set(this.wanted);
    const steps = fields.map(({ decoder }, place) => {
      const column = columnAt.get(place) ?? ABSENT;
      return stepOf(decoder, names[column], wanted.has(column) ? column : ABSENT);
    });
    this.plan = { schema: id, steps };
    return steps;
  }
}
