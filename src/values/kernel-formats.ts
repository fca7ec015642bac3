// Turns a time format into a program (a list of parsing steps) for the kernel, which then reads cells in that format as
// fast as ISO 8601. kernel/regions/values.ts has the program's layout.
import { VALUES_REGION } from '../kernel/area.js';
import type { Kernel } from '../kernel/kernel.js';
import * as region from '../kernel/regions/values.js';
import { FORMAT_SHIFT, MOST_FORMATS, NOT_ISO } from '../kernel/scales.js';
import { trimmed } from './text.js';
import { agreesWithIso, type FormatPiece, MONTHS, piecesOfFormat, WEEKDAYS } from './time-format.js';

/** The time formats that this thread has used. The kernel refers to a format by its position in this list, from 1. */
const knownFormats: string[] = [];

const PARTS: Record<string, number> = {
  Y: region.YEAR,
  y: region.YEAR,
  m: region.MONTH,
  d: region.DAY_OF_MONTH,
  H: region.HOUR,
  I: region.HOUR,
  M: region.MINUTE,
  S: region.SECOND,
};

const step = (kind: number, ...operands: number[]): number[] => [kind, 2 + operands.length, ...operands];

/**
 * Returns the parsing step that matches a name from a list, in full or by its first three letters. The step stores the
 * name's position in the list, counted from 1.
 */
function nameStep(part: number, names: string[]): number[] {
  const spellings = [...names, ...names.map((name) => name.slice(0, 3))];
  const entries = spellings.flatMap((name, at) => [name.length, 1 + (at % names.length), ...Buffer.from(name)]);
  return step(region.NAME_STEP, part, ...entries);
}

function stepsOf({ text, letter, digits, mayHaveFraction }: FormatPiece): number[] {
  const fraction = mayHaveFraction ? step(region.POINT_STEP) : [];
  if (letter === undefined)
    return text[0] === ' ' ? step(region.SPACES_STEP) : step(region.LITERAL_STEP, text.charCodeAt(0));
  if (letter === 'b') return nameStep(region.MONTH, MONTHS);
  if (letter === 'a') return nameStep(region.UNUSED_PART, WEEKDAYS);
  if (letter === 'p') return nameStep(region.HALF_OF_DAY, ['am', 'pm']);
  if (letter === 'f') return step(region.FRACTION_STEP);
  if (letter === 's') return [...step(region.EPOCH_STEP), ...fraction];
  return digits ? [...step(region.DIGITS_STEP, PARTS[letter], ...digits), ...fraction] : [];
}

/**
 * Compiles a time format into a list of parsing steps for the kernel. Returns undefined if only the TypeScript fallback
 * can read the format, or if the format has a date where the column's times have none, or the other way round.
 */
function programOf(format: string, dated: boolean): Uint8Array | undefined {
  const pieces = piecesOfFormat(format);
  const text = pieces.map((piece) => piece.text).join('');
  const letters = pieces.map(({ letter }) => letter ?? ' ').join('');
  const has = (pattern: RegExp): boolean => pattern.test(letters);
  if (has(/[j%]|z.|Y.*y|y.*Y|m.*b|b.*m|H.*I|I.*H/) || /[\0-\x1f]/.test(text) || trimmed(text) !== text)
    return undefined;
  if (has(/[Yys]/) !== dated || (has(/s/) && has(/z/))) return undefined;
  const start = new Uint16Array(region.TIME_PARTS_BYTES / 2);
  start[region.MONTH] = start[region.DAY_OF_MONTH] = 1;
  const flags =
    (has(/y/) ? region.HAS_SHORT_YEAR : 0) |
    (has(/[HI]/) ? region.HAS_CLOCK : 0) |
    (has(/d/) ? region.HAS_DAY : 0) |
    (has(/z/) ? region.HAS_ZONE : 0) |
    (has(/s/) ? region.IS_EPOCH : 0);
  const program = Uint8Array.of(...new Uint8Array(start.buffer), ...pieces.flatMap(stepsOf), 0);
  return program.length < region.FORMAT_BYTES ? Uint8Array.of(flags, ...program) : undefined;
}

/**
 * Loads a time format's parsing steps into the kernel. Returns the bits that select this format in a column's packed
 * settings (see kernel/scales.ts). They also say whether a cell that does not fit the format may be read as ISO 8601.
 */
export function kernelFormatOf(format: string | undefined, dated: boolean, kernel?: Kernel): number {
  if (format === undefined) return 0;
  const iso = dated && agreesWithIso(format) ? 0 : NOT_ISO;
  const program = kernel && programOf(format, dated);
  if (!program || (knownFormats.length === MOST_FORMATS && !knownFormats.includes(format))) return iso;
  const number = knownFormats.indexOf(format) + 1 || knownFormats.push(format);
  kernel
    .region(VALUES_REGION + region.FORMAT_PROGRAMS + region.FORMAT_BYTES * (number - 1), program.length)
    .set(program);
  return iso | (number << FORMAT_SHIFT);
}
