// Random cells of each kind of value, most of them well spelled, and a kernel to read them with.
import fc from 'fast-check';
import { expect } from 'vitest';
import { INPUT, OUTPUT } from '../../src/kernel/area';
import { createHeap } from '../../src/kernel/heap';
import { Kernel } from '../../src/kernel/kernel';
import { VALUE_ROOM } from '../../src/kernel/scales';

export const kernel = Kernel.of(createHeap(0, 1), 0);

/** Calls a function of the kernel on a cell that is followed by other bytes. Returns what it wrote, or its code. */
export function written(name, cell, after, ...rest) {
  const [from, out] = [kernel.address + INPUT, kernel.address + OUTPUT];
  kernel.bytes.write(cell + after, from, 'latin1');
  kernel.bytes.fill('5', out, out + 2 * VALUE_ROOM);
  const end = kernel.wasm[name](from, from + cell.length, out, ...rest);
  expect(kernel.bytes.latin1Slice(out + VALUE_ROOM, out + 2 * VALUE_ROOM)).toBe('5'.repeat(VALUE_ROOM));
  return end > 0 ? kernel.bytes.latin1Slice(out, end) : end;
}

export const SCALES = [
  { kind: 'number' },
  { kind: 'duration' },
  { kind: 'address' },
  { kind: 'address', takesIntegers: true },
  { kind: 'time', dated: true, zoned: false },
  { kind: 'time', dated: true, zoned: true },
  { kind: 'time', dated: false, zoned: false },
  { kind: 'time', dated: false, zoned: true },
  { kind: 'time', dated: true, zoned: false, timeZone: 'America/Sao_Paulo' },
  { kind: 'time', dated: true, zoned: true, timeZone: '+05:30' },
  { kind: 'time', dated: true, zoned: false, timeFormat: '%d/%m/%Y' },
  { kind: 'time', dated: true, zoned: false, timeFormat: '%b %Y' },
  { kind: 'time', dated: true, zoned: false, timeFormat: '%Y%d%m%H%M%S' },
  { kind: 'time', dated: true, zoned: false, timeFormat: '%m/%d/%y %I:%M:%S %p', timeZone: 'America/Sao_Paulo' },
  { kind: 'time', dated: true, zoned: true, timeFormat: '%a, %d %b %Y %H:%M:%S,%f %z' },
  { kind: 'time', dated: true, zoned: true, timeFormat: '%s' },
  { kind: 'time', dated: false, zoned: false, timeFormat: '%Hh%M' },
];

const joined = (...parts) =>
  fc.tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part))).map((all) => all.join(''));
const maybe = (...parts) => fc.oneof(fc.constant(''), joined(...parts));
const oneOf = fc.constantFrom;
const digits = (maxLength) => fc.string({ unit: oneOf(...'00019257'), minLength: 1, maxLength, size: 'max' });
const padded = (min, max, width = 2) => fc.integer({ min, max }).map((value) => String(value).padStart(width, '0'));

const fraction = maybe('.', digits(10));
const number = joined(
  oneOf('', '', '-', '+'),
  fc.oneof(digits(3), digits(17), digits(42), joined('0.', oneOf('', '0'.repeat(19)), digits(20))),
  fraction,
  oneOf('', '', '', '', 'e3', 'E-70', 'e70'),
);
const count = fc.oneof(digits(3), digits(3), digits(17));
const duration = joined(
  oneOf('', '-'),
  fc.oneof(
    joined('P', maybe(count, 'D'), maybe('T', maybe(count, 'H'), maybe(count, 'M'), maybe(count, fraction, 'S'))),
    joined(count, ':', padded(0, 60), maybe(':', padded(0, 60), fraction)),
  ),
);
const byte = fc.integer({ min: 0, max: 260 });
const address = fc.oneof({ arbitrary: joined(byte, '.', byte, '.', byte, '.', byte), weight: 3 }, digits(11));
// The clocks of São Paulo changed at midnight on the first two of these days.
const date = fc.oneof(
  oneOf('2018-02-17', '2018-11-04', '1900-02-29', '2000-02-29', '2024-02-29', '1969-12-31', '1970-01-01'),
  joined(padded(0, 9999, 4), '-', padded(0, 13), '-', padded(0, 32)),
);
const clock = joined(padded(0, 24), ':', padded(0, 60), maybe(':', padded(0, 60), fraction));
const zone = fc.oneof(oneOf('Z'), joined(oneOf('+', '-'), padded(0, 24), maybe(oneOf(':', ''), padded(0, 60))));

function timesOf({ dated, zoned }) {
  const time = fc.oneof({ arbitrary: zoned ? joined(clock, zone) : clock, weight: 4 }, joined(clock, maybe(zone)));
  return dated ? fc.oneof({ arbitrary: joined(date, oneOf('T', ' '), time), weight: 4 }, date) : time;
}

const upTo = (most) => fc.oneof(padded(0, most), padded(0, most), padded(0, most), padded(0, most, 1));
const CELLS_OF_LETTERS = {
  '%Y': padded(0, 9999, 4),
  '%y': padded(0, 99),
  '%m': upTo(13),
  '%b': oneOf('Jan', 'FEB', 'february', 'May', 'June', 'Sep', 'Sept', 'December'),
  '%d': upTo(32),
  '%a': oneOf('Mon', 'tuesday', 'Sun', 'Thur'),
  '%H': upTo(24),
  '%I': upTo(13),
  '%p': oneOf('AM', 'pm'),
  '%M': upTo(60),
  '%S': fc.oneof({ arbitrary: upTo(60), weight: 5 }, joined(upTo(60), fraction)),
  '%f': digits(10),
  '%z': zone,
  '%s': joined(digits(12), fraction),
  ' ': oneOf(' ', ' ', '  '),
};

/** One cell in five is in ISO 8601, as another table's may be. */
function formatted(scale) {
  const pieces = scale.timeFormat.match(/%.|./g).map((piece) => CELLS_OF_LETTERS[piece] ?? piece);
  return fc.oneof({ arbitrary: joined(...pieces), weight: 4 }, timesOf(scale));
}

export function cellsOf(scale) {
  const good = { number, duration, address }[scale.kind] ?? (scale.timeFormat ? formatted : timesOf)(scale);
  const changed = fc
    .tuple(good, fc.nat(40), fc.nat(1), oneOf('', ...'0.-+:/ TZSex'))
    .map(
      ([cell, at, dropped, sign]) => cell.slice(0, at % cell.length) + sign + cell.slice((at % cell.length) + dropped),
    );
  return fc.oneof(
    { arbitrary: good, weight: 3 },
    changed,
    fc.tuple(good, fc.nat(25)).map(([cell, end]) => cell.slice(0, end)),
  );
}
