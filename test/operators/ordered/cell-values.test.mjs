import fc from 'fast-check';
import { expect, test } from 'vitest';
import { viewOf } from '../../../src/base/bytes';
import { Rows } from '../../../src/base/rows';
import { ValueBatch } from '../../../src/operators/ordered/batch';
import { CellValues } from '../../../src/operators/ordered/cell-values';
import { forAll } from '../../oracle/property.mjs';
import { cellsOf, kernel, SCALES } from '../../values/cells.mjs';

const batch = new ValueBatch(undefined, kernel);

const FORMS = {
  value: [{ kind: 'as-of' }, 1],
  closed: [{ kind: 'between', halfOpen: false }, 2],
  halfOpen: [{ kind: 'between', halfOpen: true }, 2],
  block: [{ kind: 'between', halfOpen: false }, 1],
};

const outcome = (form) => [
  batch.starts[0],
  ...[batch.lows, batch.highs].slice(0, form === 'value' ? 1 : 2).flatMap((end) => [end[0] + 0, end[1] + 0]),
];

test.each([...SCALES, { kind: 'number', shifted: true }])(
  'the kernel reads values and ranges as the reference does: %j',
  async (scale) => {
    const cell = fc.oneof({ arbitrary: cellsOf(scale), weight: 8 }, fc.constantFrom('', '\x10N', 'NA', 'NAN'));
    const cases = fc.record({
      form: fc.constantFrom('value', 'closed', 'halfOpen', scale.kind === 'address' ? 'block' : 'value'),
      cells: fc.tuple(cell, cell),
      length: fc.nat(34),
      // A marker may well look like a value.
      marked: fc.constantFrom(0, 1, 2, 2, 2, 2),
      after: fc.constantFrom('', '\x11', '\x11x'),
    });
    const coordinates = scale.shifted ? ['from 1', 'from 0'] : [];
    let [seen, taken] = [0, 0];
    await forAll(cases, 1000, ({ form, cells, length, marked, after }) => {
      const [condition, count] = FORMS[form];
      const own = form === 'block' ? [`${cells[0]}/${length}`] : cells.slice(0, count);
      const nullMarkers = [[], own.map(() => own[marked] ?? 'NA')];
      const values = new CellValues(
        { ordering: { condition: { ...condition, coordinates }, scale, nullMarkers } },
        1,
        batch.home,
      );
      const text = own.join('\x11') + after;
      const rows = new Rows(viewOf(Buffer.from(text, 'latin1')));
      rows.add(0, text.length, 0, 0);
      batch.locate(rows, rows.starts);
      const read = values.read(batch, 0);
      const expected = outcome(form);
      seen++;
      if (values.kernelReader(batch, true)(0) === 0) return;
      taken++;
      expect([true, outcome(form)]).toEqual([read, expected]);
    });
    expect(taken).toBeGreaterThan(seen / 20);
  },
);
