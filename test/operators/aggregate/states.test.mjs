// However rows are divided among tasks, and in whatever order their states are merged, a group gives the same cells.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ByteBuffer } from '../../../src/base/byte-buffer.ts';
import { tuningFrom } from '../../../src/base/tuning.ts';
import { GroupTable } from '../../../src/operators/aggregate/group-table.ts';
import { PartialGroups } from '../../../src/operators/aggregate/partial-groups.ts';
import { appendStateLines, stateLineScanner } from '../../../src/operators/aggregate/state-lines.ts';
import { forAll } from '../../oracle/property.mjs';

const SIZES = { maxRowBytes: 1 << 20, tuning: tuningFrom() };

/** Each part is the cells that one task adds. They are read as this kind. */
function aggregated(name, kind, parts) {
  const column = { op: 'column', type: { kind: 'text' }, args: [], input: 0, nullMarker: '' };
  const aggregates = [{ name: 'count' }, { name, value: { op: 'cast', type: { kind }, args: [column] } }];
  const [merged, out] = [new GroupTable(aggregates, SIZES), new ByteBuffer()];
  for (const cells of parts) {
    const groups = new PartialGroups({ aggregates, fields: 1 }, SIZES);
    groups.table.keys.numberOf(out.view, 0, 0);
    groups.batch.loadCells(cells.map((cell) => [String(cell)]));
    groups.add(groups.batch.all);
    appendStateLines(groups.table, out);
    expect(out.bytes.indexOf('\n')).toBe(out.length - 1);
    for (const rows of stateLineScanner().scan({ bytes: out.take() })) merged.merge(rows);
  }
  const [{ lines }] = merged.takeLines();
  return lines.toString('latin1').trimEnd().split('\x11')[2];
}

const NINES = '9'.repeat(38);

test.each([
  ['sum', 'decimal', ['1.50', '2.25', '1'], '4.75'],
  ['sum', 'decimal', ['9007199254740991', '1', '1', '0.5'], '9007199254740993.5'],
  ['sum', 'decimal', [NINES, NINES, `-${NINES}`], NINES],
  ['avg', 'decimal', ['0.1', '0.1', '0.1'], '0.1'],
  ['avg', 'decimal', [NINES, NINES, ''], '1e+38'],
  ['sum', 'double', [1e100, 1, -1e100, 1e-100], '1'],
  ['sum', 'double', [0.1, 0.2, 0.3], '0.6'],
  ['sum', 'double', [1.7e308, 1.7e308, -1.7e308], '1.7e+308'],
  ['sum', 'double', [2 ** 53, 1, 5e-324], '9007199254740994'],
  ['sum', 'double', [5e-324, 1e300, 1e200, 1e100, 1, -1, -1e100, -1e200, -1e300], '5e-324'],
  ['sum', 'double', [Infinity, 1, -Infinity], 'NaN'],
  ['max', 'double', [Infinity, NaN, 1], 'NaN'],
  ['max', 'decimal', ['1', '1.00', '1.0'], '1.00'],
  ['min', 'decimal', ['1', '1.00', '1.0'], '1.00'],
  ['max', 'decimal', ['-10000000000000000000002', '-10000000000000000000001'], '-10000000000000000000001'],
  ['min', 'decimal', ['-10000000000000000000002', '-10000000000000000000001'], '-10000000000000000000002'],
  ['count distinct', 'decimal', ['1', '1.0', '10', '10.0', '0.0', '0', ''], '3'],
])('%s of the %ss %j is %s', (name, kind, cells, expected) => {
  for (const own of [cells, cells.toReversed()]) {
    expect(aggregated(name, kind, [own])).toBe(expected);
    expect(
      aggregated(
        name,
        kind,
        own.map((cell) => [cell]),
      ),
    ).toBe(expected);
  }
});

test('a sum of more than 38 digits is refused', () => {
  expect(() => aggregated('sum', 'decimal', [[NINES], ['1']])).toThrow('more than 38 digits');
});

test('a sum of doubles is the exact sum, rounded once', () => {
  const term = fc.tuple(fc.bigInt({ min: -(2n ** 53n), max: 2n ** 53n }), fc.bigInt({ min: 0n, max: 300n }));
  const parts = fc.array(
    fc.array(
      term.map(([digits, shift]) => digits << shift),
      { minLength: 1 },
    ),
    { minLength: 1 },
  );
  return forAll(parts, 100, async (own) => {
    const exact = own.flat().reduce((sum, value) => sum + value);
    expect(Number(aggregated('sum', 'double', own))).toBe(Number(exact));
  });
});
