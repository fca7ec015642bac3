// Formats and parses the rare values that the WebAssembly hands back: floats of many digits, half floats, pandas
// periods, and numbers beyond 64 bits.
import { parseFloat16 } from 'hyparquet/src/convert.js';
import { unconvertFloat16 } from 'hyparquet-writer/src/unconvert.js';
import { bufferOf } from '../../base/bytes.js';
import type { ByteText } from '../../base/text.js';
import type { ColumnType } from '../typed/types.js';
import { FLOAT, WIDE_DECIMAL, WIDENED_FLOAT } from './codes.js';
import { decoding, Unreadable } from './faults.js';
import { MOST_DIGITS } from './leaf-types.js';
import { periodSpeller } from './periods.js';
import type { Leaf } from './schema.js';

const halfBytes = (value: number): Uint8Array => unconvertFloat16(value) as Uint8Array;
const readHalf = (bytes: Uint8Array): number => parseFloat16(bytes) as number;

/** Returns the function that formats those values of a Parquet column which the WebAssembly hands over. */
export function rareSpeller(leaf: Leaf): (bytes: Buffer) => ByteText {
  const spell = leaf.period && periodSpeller(leaf.period);
  if (!spell) return (bytes) => formatRare(bytes, leaf);
  return (bytes) => decoding('a period is out of range', () => spell(Number(bytes.readBigInt64LE())));
}

function formatRare(bytes: Buffer, { kind, scale }: Leaf): ByteText {
  if (kind === FLOAT) return floatText(bytes);
  if (kind === WIDENED_FLOAT) return floatText(bufferOf(Float64Array.of(bytes.readFloatLE())));
  const value = BigInt.asIntN(8 * bytes.length, BigInt(`0x${bytes.toString('hex')}`));
  const size = value < 0n ? -value : value;
  if (size >= 10n ** BigInt(MOST_DIGITS)) throw new Unreadable('a decimal has more digits than its type');
  const digits = String(size).padStart(scale + 1, '0');
  const point = digits.length - scale;
  return `${value < 0n ? '-' : ''}${digits.slice(0, point)}${scale > 0 ? '.' : ''}${digits.slice(point)}`;
}

function floatText(bytes: Buffer): ByteText {
  const width = bytes.length;
  const value = width === 8 ? bytes.readDoubleLE() : width === 4 ? bytes.readFloatLE() : readHalf(bytes);
  if (Object.is(value, -0)) return '-0';
  if (width === 8 || !Number.isFinite(value)) return String(value);
  const narrowed = width === 4 ? Math.fround : (wide: number) => readHalf(halfBytes(wide));
  // The search for a normal 32-bit float's shortest text starts at six digits, as any shorter text is found there too.
  for (let digits = width === 4 && Math.abs(value) > 1e-37 ? 6 : 1; ; digits++) {
    const short = Number(value.toPrecision(digits));
    if (narrowed(short) === value) return String(short);
  }
}

/** Returns the least and the greatest stored integer that a type allows, for integers, decimals and dates. */
export function rangeOf(type: ColumnType): [bigint, bigint] | undefined {
  const signed = (bits: number): [bigint, bigint] => [-(1n << BigInt(bits - 1)), (1n << BigInt(bits - 1)) - 1n];
  if (type.kind === 'integer') return type.signed ? signed(type.bits) : [0n, (1n << BigInt(type.bits)) - 1n];
  if (type.kind === 'decimal') return [1n - 10n ** BigInt(type.precision), 10n ** BigInt(type.precision) - 1n];
  if (type.kind === 'date') return signed(32);
  return type.kind === 'null' ? [1n, 0n] : undefined;
}

/** Returns a function that converts a text into a leaf's stored bytes, or into undefined if the text does not fit. */
export function rareParser({ kind, type, scale, width }: Leaf): (text: ByteText) => Uint8Array | undefined {
  if (kind === FLOAT) return (text) => floatBytes(text, width);
  const range = type.kind === 'date' ? undefined : rangeOf(type);
  return (text) => {
    const [, whole, fraction = ''] = /^(-?\d{1,80})(?:\.(\d+))?$/.exec(text) ?? [];
    if (!range || whole === undefined || /[1-9]/.test(fraction.slice(scale))) return undefined;
    const value = BigInt(whole + fraction.slice(0, scale).padEnd(scale, '0'));
    if (value < range[0] || value > range[1]) return undefined;
    const digits = BigInt.asUintN(8 * width, value).toString(16);
    const bytes = Buffer.from(digits.padStart(2 * width, '0'), 'hex');
    return kind === WIDE_DECIMAL ? bytes : bytes.reverse();
  };
}

function floatBytes(text: ByteText, width: number): Uint8Array | undefined {
  if (!/^(NaN|-?(Infinity|\d+(\.\d+)?([eE][-+]?\d+)?))$/.test(text)) return undefined;
  // An integer in a column that was widened to floats is refused if a double would round it.
  const isRounded =
    /^-?\d{16,20}$/.test(text) && String(Number(text)) !== text && BigInt(Number(text)) !== BigInt(text);
  if (isRounded) return undefined;
  if (width === 2) return halfBytes(Number(text));
  const bytes = Buffer.allocUnsafe(width);
  if (width === 4) bytes.writeFloatLE(Number(text));
  else bytes.writeDoubleLE(Number(text));
  return bytes;
}
