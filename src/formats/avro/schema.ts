// Turns a file's schema into decoders. The avsc package checks the schema and resolves its names. Its own decoders are
// not used: they round longs, replace bytes that are not UTF-8, and trust the length of a list in a damaged file.
/// <reference path="./avsc-types.d.ts" />
import { Type, types } from 'avsc/etc/browser/avsc-types.js';
import { ByteBuffer } from '../../base/byte-buffer.js';
import { type ByteText, toByteText } from '../../base/text.js';
import { jsonSpeller } from '../parquet/json-text.js';
import { type ColumnType, commonType, isNested, STRING } from '../typed/types.js';
import { type Input, Unreadable } from './input.js';
import { type Leaf, type LeafSchema, leafOf } from './leaves.js';

/** The functions that read and skip the values of one Avro type. */
export interface Decoder extends Leaf {
  /** Reads a value and appends it as JSON. */
  json(input: Input, out: ByteBuffer): void;
  /** The fields of the type, if it is an Avro record. */
  fields?: Field[];
  /** A union's branches. A stored index says which of them a value has. */
  branches?: Decoder[];
}

export interface Field {
  name: ByteText;
  decoder: Decoder;
}

/** What a file's header says about its rows, as plain data. */
export interface Schema {
  text: string;
  hasOldCalendar: boolean;
}

/** A named type may be used many times in another, so a short schema can spell out to a huge one. */
const MOST_TYPES = 100_000;
const DEEPEST = 100;

const tooLarge = (reason: string): Unreadable =>
  new Unreadable(reason, 'Write the columns that you need to a file of their own.');

/** Gives a file's columns. A file whose rows are not records has one, named `value`. */
export function columnsOf(schema: Schema, maxRowBytes: number): Field[] {
  const decoder = new Compiler(schema.hasOldCalendar, maxRowBytes).compile(parse(schema.text));
  return decoder.fields ?? [{ name: 'value', decoder }];
}

/** Keeps the attributes of a logical type, which the package would drop. */
class Annotated extends types.LogicalType {
  constructor(
    readonly attributes: Omit<LeafSchema, 'name'>,
    options: unknown,
  ) {
    super(attributes as never, options);
  }
}

// Polars and fastavro write any names, where the package takes only identifiers. So it is given them in hexadecimal.
const masked = (name: string): string => `_${Buffer.from(name).toString('hex')}`;
const unmasked = (name: string): string => Buffer.from(name.slice(1), 'hex').toString();

function parse(text: string): Type {
  const lenient = (_: string, value: Record<string, unknown> | null): unknown => {
    if (Array.isArray(value?.symbols) && value.type === 'enum') {
      return { ...value, default: undefined, symbols: value.symbols.map(masked) };
    }
    if (!Array.isArray(value?.fields) || (value.type !== 'record' && value.type !== 'error')) return value;
    // The fields' default values are dropped. They matter only when a file is read with another schema than its own,
    // and many writers get them wrong.
    const fields = value.fields.map(({ name, type }) => ({ name: masked(name), type }));
    return { ...value, name: value.name || '_', fields };
  };
  try {
    const logicalTypes = new Proxy({}, { get: () => Annotated });
    return Type.forSchema(JSON.parse(text, lenient), { logicalTypes, wrapUnions: true, omitRecordMethods: true });
  } catch (error) {
    throw new Unreadable(`the Avro schema is not valid: ${(error as Error).message.slice(0, 200)}`);
  }
}

class Compiler {
  private count = 0;
  /**
   * The types that enclose the one being read. A record that contains itself finds its own decoder here, once that is
   * made.
   */
  private readonly open = new Map<Type, { decoder?: Decoder }>();

  constructor(
    private readonly hasOldCalendar: boolean,
    private readonly maxRowBytes: number,
  ) {}

  compile(type: Type): Decoder {
    if (++this.count > MOST_TYPES) throw tooLarge('the Avro schema spells out to more than 100,000 types');
    const outer = this.open.get(type);
    if (outer) return recursion(() => outer.decoder as Decoder);
    if (this.open.size > DEEPEST) throw tooLarge(`the Avro schema is more than ${DEEPEST} levels deep`);
    const own: { decoder?: Decoder } = {};
    this.open.set(type, own);
    own.decoder =
      type instanceof Annotated ? this.decoderOf(type.underlyingType, type.attributes) : this.decoderOf(type);
    this.open.delete(type);
    return own.decoder;
  }

  private decoderOf(type: Type, attributes?: Omit<LeafSchema, 'name'>): Decoder {
    if (type instanceof types.RecordType) {
      return record(
        type.fields.map(({ name, type }) => ({ name: toByteText(unmasked(name)), decoder: this.compile(type) })),
      );
    }
    if (type instanceof types.WrappedUnionType) return union(type.types.map((branch) => this.compile(branch)));
    if (type instanceof types.ArrayType) return collection(this.compile(type.itemsType), this.maxRowBytes);
    if (type instanceof types.MapType) {
      const key = withJson(leafOf({ name: 'string' }, false));
      return collection(this.compile(type.valuesType as Type), this.maxRowBytes, key);
    }
    const size = type instanceof types.FixedType ? type.size : undefined;
    const symbols = type instanceof types.EnumType ? type.symbols.map(unmasked) : undefined;
    return withJson(leafOf({ ...attributes, name: type.typeName, size, symbols }, this.hasOldCalendar));
  }
}

/** This buffer holds a value's text while that text is turned into JSON. */
const scratch = new ByteBuffer();

function withJson(leaf: Leaf): Decoder {
  const jsonOf = leaf.type.kind === 'null' ? () => 'null' : jsonSpeller(leaf.type);
  return {
    ...leaf,
    json(input, out) {
      scratch.length = 0;
      leaf.spell(input, scratch);
      out.appendText(jsonOf(scratch.bytes.toString('latin1', 0, scratch.length)));
    },
  };
}

/** Makes the decoder of a record, a list or a map, whose text is its JSON. */
const nested = (type: ColumnType, json: Decoder['json'], skip: Decoder['skip']): Decoder => ({
  type,
  spell: json,
  json,
  skip,
});

function record(fields: Field[]): Decoder {
  const labels = fields.map(({ name }, at) => `${at > 0 ? ',' : ''}${JSON.stringify(name)}:`);
  const json: Decoder['json'] = (input, out) => {
    out.appendText('{');
    for (let at = 0; at < fields.length; at++) {
      out.appendText(labels[at]);
      fields[at].decoder.json(input, out);
    }
    out.appendText('}');
  };
  const skip: Decoder['skip'] = (input) => {
    for (const { decoder } of fields) decoder.skip(input);
  };
  const columns = fields.map(({ name, decoder }) => ({ name, type: decoder.type }));
  const type = typeHolding(
    columns.map((column) => column.type),
    { kind: 'struct', fields: columns },
  );
  return { ...nested(type, json, skip), fields };
}

/** Parquet has no structure or list that holds any JSON, nor one with no parts. Such a value is JSON as a whole. */
const typeHolding = (parts: ColumnType[], type: ColumnType): ColumnType =>
  parts.length === 0 || parts.some(({ kind }) => kind === 'json') ? { kind: 'json' } : type;

/** Makes the decoder of an Avro list, or of a map if `key` is given. */
function collection(item: Decoder, maxRowBytes: number, key?: Decoder): Decoder {
  const json: Decoder['json'] = (input, out) => {
    out.appendText(key ? '{' : '[');
    const start = out.length;
    for (let left = input.run(); left > 0; left = left - 1 || input.run()) {
      if (out.length > start) out.appendText(',');
      key?.json(input, out);
      if (key) out.appendText(':');
      item.json(input, out);
      if (out.length > maxRowBytes) throw longRow(maxRowBytes);
    }
    out.appendText(key ? '}' : ']');
  };
  const skip: Decoder['skip'] = (input) => {
    for (let left = input.run(); left > 0; left = left - 1 || input.run()) {
      const { at } = input;
      key?.skip(input);
      item.skip(input);
      // An item that took no bytes is of a type like null, so the rest of this run of items needs no skipping.
      if (input.at === at) left = 1;
    }
  };
  const type: ColumnType = key ? { kind: 'map', key: STRING, value: item.type } : { kind: 'list', element: item.type };
  return nested(typeHolding([item.type], type), json, skip);
}

export const longRow = (maxRowBytes: number): Unreadable =>
  new Unreadable(`a row is longer than ${maxRowBytes} bytes`, 'Raise --max-row-size, unless the file is damaged.');

/** A union of several types has the type that holds them all. That is JSON if one of them is nested. */
function union(all: Decoder[]): Decoder {
  const own = all.map(({ type }) => type).filter(({ kind }) => kind !== 'null');
  const type: ColumnType = own.length === 1 ? own[0] : own.some(isNested) ? { kind: 'json' } : commonType(own);
  const branches = all.map((branch): Decoder => {
    if (own.length < 2 || branch.type.kind === 'null') return branch;
    return isNested(type) ? nested(type, branch.json, branch.skip) : withJson({ ...branch, type });
  });
  const next = (input: Input): Decoder => branches[input.count(branches.length)];
  return {
    type,
    branches,
    spell: (input, out) => next(input).spell(input, out),
    json: (input, out) => next(input).json(input, out),
    skip: (input) => next(input).skip(input),
  };
}

/** Makes the decoder for a place where an Avro record type contains itself, as the nodes of a tree do. */
function recursion(target: () => Decoder): Decoder {
  const within = (input: Input, read: () => void): void => {
    if (++input.depth > DEEPEST) throw tooLarge(`a record holds itself more than ${DEEPEST} levels deep`);
    read();
    input.depth--;
  };
  return nested(
    { kind: 'json' },
    (input, out) => within(input, () => target().json(input, out)),
    (input) => within(input, () => target().skip(input)),
  );
}

/** Gives the fields of a record, or of the one record that a union holds beside null. */
export const fieldsOf = ({ fields, branches }: Decoder): Field[] =>
  fields ?? branches?.find((branch) => branch.fields)?.fields ?? [];
