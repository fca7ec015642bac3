// A result's JSON Lines as objects, with the values that JSON has no word for made again from their columns' types.
import { fromByteText } from '../../base/text.js';
import type { ComputedType } from '../../expressions/expression.js';
import { type Column, isNumber } from '../../formats/typed/types.js';
import { survivesDouble } from '../../values/numbers.js';
import type { MarkedType } from './observed-type.js';

/** It is given no null. */
type Reviver = (value: unknown) => unknown;
type Members = Record<string, unknown>;

/** The digits of a number that a double may not hold. */
class LongNumber {
  constructor(readonly text: string) {}
}

/** A number of up to 15 digits survives JSON.parse. */
const LONG_NUMBER = /[:,[]\s*(-?[\d.]{16}[\d.eE+-]*)/g;

/** So does a float as JavaScript spells it, which is the usual long number. */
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

/** Node 20's JSON.parse does not show a number's digits, so each long one is swapped for a number too large to occur. */
function parseExactly(line: string): unknown {
  const texts: string[] = [];
  const marked = line.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g, (token) => {
    if (token[0] === '"' || (token.length < 16 && Number.isFinite(Number(token)))) return token;
    return `[1e999,${texts.push(token) - 1}]`;
  });
  return JSON.parse(marked, (_, value) => (value?.[0] === Infinity ? new LongNumber(texts[value[1]]) : value));
}

/** A number if that loses nothing; otherwise a bigint, or the digits of a decimal. */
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

/** With `long`, for a row that may hold a LongNumber anywhere. Undefined if there is nothing to do. */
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
