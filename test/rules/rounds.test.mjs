import { expect, test } from 'vitest';
import { roundOf } from '../../src/rules/rounds';

test('rounds reach exactly the depth that is asked for, in logarithmic number', () => {
  for (const steps of [...Array.from({ length: 300 }, (_, n) => n + 1), 65_535, 65_536, 65_537, 100_000]) {
    let lengths = [1];
    let number = 0;
    for (let last = false; !last; ) {
      const { extend, by, keep, ...round } = roundOf({ goal: 'depth', steps }, ++number);
      const longer = lengths.filter((length) => extend.includes(length) && lengths.includes(by));
      lengths = [...lengths.filter((length) => length === keep), ...longer.map((length) => length + by)];
      last = round.last;
    }
    expect({ lengths, number }).toEqual({ lengths: [steps], number: Math.ceil(Math.log2(steps)) + 1 });
  }
});
