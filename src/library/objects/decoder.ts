// Decodes a result's JSON Lines into objects. Values that JSON cannot represent, such as Dates, bigints and Buffers,
// are restored from the types of their columns.
import { fromByteText } from '../../base/text.js';
import type { ComputedType } from '../../expressions/expression.js';
import { type Column, isNumber } from '../../formats/typed/types.js';
import { survivesDouble } from '../../values/numbers.js';
import type { MarkedType } from './observed-type.js';

/** A function that converts a parsed JSON value into the value that the caller gets. It is never called with null. */
type Reviver = (value: unknown) => unknown;
type Members = Record<string, unknown>;

/** The digits of a number that a double may not hold. */
class LongNumber {
  constructor(readonly text: string) {}
}

/** Matches a JSON number that has at least 16 characters. Any shorter number survives `JSON.parse` unchanged. */
const LONG_NUMBER = /[:,[]\s*(-?[\d.]{16}[\d.eE+-]*)/g;

/**
 * Returns whether `JSON.parse` could round a number in the line. Most long numbers are floats as JavaScript spells
 * them, which lose nothing.
 */
function mayLoseDigits(line: string): boolean {
  LONG_NUMBER.lastIndex = 0;
  for (let found = LONG_NUMBER.exec(line); found; found = LONG_NUMBER.exec(line)) {
    const number = Number(found[1]);
    if (String(number) !== found[1] || Math.abs(number) > Number.MAX_SAFE_INTEGER) return true;
  }
  return false;
}

export function objectDecoder(columns: Column[]): (line: string) => Members {
  const [revive, reviveLong] = [false, true].map((long) => reviverOf({ kind: 'struct', fields: columns }, long));
  return (line) => {
    const isLong = mayLoseDigits(line);
    const row = isLong ? parseExactly(line) : JSON.parse(line);
    (isLong ? reviveLong : revive)?.(row);
    return row;
  };
}

/**
 * Parses a line of JSON, and keeps each long number as a `LongNumber`. Node 20's `JSON.parse` does not expose a
 * number's digits, so each long number is first replaced with a marker that holds its index in a list.
 */
function parseExactly(line: string): unknown {
  const texts: string[] = [];
  const marked = line.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g, (token) => {
    if (token[0] === '"' || (token.length < 16 && Number.isFinite(Number(token)))) return token;
    return `[1e999,${texts.push(token) - 1}]`;
  });
  return JSON.parse(marked, (_, value) => (value?.[0] === Infinity ? new LongNumber(texts[value[1]]) : value));
}

/** Converts a long number to a `number` if that loses nothing, or else to a bigint or a string of its digits. */
function exactly({ text }: LongNumber): unknown {
  const number = Number(text);
  if (/^-?\d+$/.test(text)) return Number.isSafeInteger(number) ? number : BigInt(text);
  return survivesDouble(text) ? number : text;
}

const anyValue: Reviver = (value) => (value instanceof LongNumber ? exactly(value) : eachMember(value, anyValue));

function eachMember(value: unknown, revive: Reviver): unknown {
  if (typeof value !== 'object') return value;
  const members = value as Members;
  for (const name of Object.keys(members)) if (members[name] !== null) members[name] = revive(members[name]);
  return value;
}

/**
 * Returns the function that restores the values of a type, or undefined if the parsed JSON needs no change. `long` says
 * that the row may hold a `LongNumber` anywhere.
 */
function reviverOf(type: MarkedType & ComputedType, long: boolean): Reviver | undefined {
  if (type.filled) {
    const [revive, text] = [reviverOf(type.filled.type, long), fromByteText(type.filled.text)];
    // `fill` has made this a column of strings, so a number may arrive in quotes and has to be parsed again.
    if (isNumber(type.filled.type)) {
      const reviveNumber = reviverOf(type.filled.type, true) ?? anyValue;
      return (value) =>
        value === text ? value : reviveNumber(typeof value === 'string' ? new LongNumber(value) : value);
    }
    return revive && ((value) => (value === text ? value : revive(value)));
  }
  const otherwise = long ? anyValue : undefined;
  if (type.javaScript === 'bigint')
    return (value) => BigInt(value instanceof LongNumber ? value.text : (value as number));
  if (type.javaScript === 'bytes') return (value) => Buffer.from(String(value), 'base64');
  switch (type.kind) {
    case 'float':
      return (value) => Number(value instanceof LongNumber ? value.text : value);
    case 'timestamp':
      if (type.utc && type.isComputed)
        return (value) => (/\.\d{4}/.test(String(value)) ? value : new Date(String(value)));
      return type.utc && type.unit === 'ms' ? (value) => new Date(String(value)) : otherwise;
    case 'list':
    case 'map': {
      const revive = reviverOf(type.kind === 'list' ? type.element : type.value, long);
      return revive && ((value) => eachMember(value, revive));
    }
    case 'struct': {
      const revivers = type.fields.flatMap((field) => {
        const revive = reviverOf(field.type, long);
        return revive ? [{ name: fromByteText(field.name), revive }] : [];
      });
      if (revivers.length === 0) return undefined;
      return (value) => {
        const members = value as Members;
        for (const { name, revive } of revivers) {
          if (Object.hasOwn(members, name) && members[name] !== null) members[name] = revive(members[name]);
        }
        return value;
      };
    }
    default:
      return otherwise;
  }
}
