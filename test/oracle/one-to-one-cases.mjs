// Random joins under --one-to-one, and what a plain greedy loop over all pairs says they give.
import fc from 'fast-check';

const DAY = 86_400_000;

/** Spells a whole number of units of 10^-decimals. */
function decimal(units, decimals) {
  const digits = String(units < 0n ? -units : units).padStart(decimals + 1, '0');
  return `${units < 0n ? '-' : ''}${digits.slice(0, -decimals)}.${digits.slice(-decimals)}`;
}

/** Steps of 10^14 that differ in their ninth decimal, which no float could tell apart. */
const farApart = (tick) => BigInt(tick >> 1) * 10n ** 23n + BigInt(tick & 1);

/** Each scale turns a small whole number into an exact value, and spells values and distances. */
const SCALES = {
  integers: { cell: String, distance: String },
  dates: {
    cell: (days) => new Date(Date.UTC(2024, 0, 1) + 200 * Number(days) * DAY).toISOString().slice(0, 10),
    distance: (days) => `${200n * days}d`,
  },
  'beyond nine decimals': { cell: (units) => decimal(3n * units, 10), distance: (units) => decimal(3n * units, 10) },
  'beyond 21 digits': { cell: (units) => String(10n ** 30n + units), distance: String },
  'far apart': { exact: farApart, cell: (units) => decimal(units, 9), distance: (units) => decimal(units, 9) },
  text: { cell: (units) => `a prefix of all ${500n + units}`, options: { compare: 'text' } },
};

const rowsOf = (keys, ticks) =>
  fc.array(
    fc.record({
      key: fc.option(fc.integer({ min: 1, max: keys }), { freq: 12 }),
      tick: fc.option(fc.integer({ min: -ticks, max: ticks }), { freq: 12 }),
    }),
    { maxLength: 45, size: 'max' },
  );

const asOfConditions = fc.record({
  scale: fc.constantFrom(...Object.keys(SCALES)),
  direction: fc.constantFrom('backward', 'forward', 'nearest', 'nearest'),
  strict: fc.boolean(),
  within: fc.option(fc.nat(6), { freq: 2, nil: undefined }),
  hasKey: fc.boolean(),
});

export const oneToOneCases = fc
  .tuple(fc.constantFrom(1, 2, 5, 30), fc.constantFrom(0, 2, 6, 40))
  .chain(([keys, ticks]) =>
    fc.record({
      tables: fc.tuple(rowsOf(keys, ticks), rowsOf(keys, ticks)),
      asOf: fc.option(asOfConditions, { freq: 3, nil: undefined }),
      type: fc.constantFrom('inner', 'left', 'right', 'full', 'semi', 'anti'),
      sorted: fc.constantFrom(false, false, true),
      selects: fc.boolean(),
    }),
  )
  .map(jobOf);

function jobOf({ tables, asOf, type, sorted, selects }) {
  const { cell, distance, exact = BigInt, options } = SCALES[asOf?.scale ?? 'integers'];
  const hasKey = asOf?.hasKey ?? true;
  const [left, right] = tables.map((rows, table) =>
    rows.map(({ key, tick }, number) => ({
      table,
      number,
      key: hasKey ? key && `k${key}` : '',
      value: asOf ? (tick === null ? null : exact(tick)) : 0n,
      cells: [`${'lr'[table]}${number}`, key ? `k${key}` : '', tick === null ? '' : cell(exact(tick))],
    })),
  );
  const within = distance && asOf?.within !== undefined ? exact(asOf.within) : undefined;
  const direction = !distance && asOf.direction === 'nearest' ? 'forward' : asOf?.direction;
  const condition = { direction, strict: asOf?.strict, within };
  const givesLeftAlone = type === 'semi' || type === 'anti';
  const select = selects ? (givesLeftAlone ? 'l' : 'r,l') : undefined;
  const text = (header, rows) => `${[header, ...rows.map(({ cells }) => cells.join())].join('\n')}\n`;
  return {
    files: { 'l.csv': text('l,key,at', left), 'r.csv': text('r,id,on', right) },
    options: {
      ...(hasKey && { on: 'key=id' }),
      ...(asOf && {
        asOf: 'at=on',
        ...condition,
        within: within === undefined ? undefined : distance(within),
        ...options,
      }),
      ...{ oneToOne: true, type, sorted, select },
    },
    expected: expectedOf(left, right, asOf && condition, { type, sorted, select }),
  };
}

const canMatch = ({ key, value }) => key !== null && value !== null;
const compare = (a, b) => (a < b ? -1 : Number(a > b));

/** Lists every pair that the direction allows, with its distance. */
function pairsOf(left, right, { direction, strict } = {}) {
  const pairs = [];
  for (const l of left.filter(canMatch)) {
    for (const r of right.filter((row) => canMatch(row) && row.key === l.key)) {
      const ahead = r.value - l.value;
      if (ahead === 0n ? strict : direction === (ahead > 0n ? 'backward' : 'forward')) continue;
      pairs.push({ l, r, distance: ahead < 0n ? -ahead : ahead });
    }
  }
  return pairs;
}

/** Returns each paired row's partner. */
function pairGreedily(pairs) {
  const partners = new Map();
  pairs.sort((a, b) => compare(a.distance, b.distance) || a.l.number - b.l.number || a.r.number - b.r.number);
  for (const { l, r } of pairs) if (!partners.has(l) && !partners.has(r)) partners.set(l, r).set(r, l);
  return partners;
}

/** Nulls come last. */
const compareNullable = (a, b) => Number(a === null) - Number(b === null) || compare(a, b);

const bySortedOrder = (a, b) =>
  compareNullable(a.key, b.key) || (a.key === null ? 0 : compareNullable(a.value, b.value));

/** Returns what the report says of the keys of these unmatched rows, if any of them has one. */
function keysOf(rows) {
  const keys = new Set(rows.map(({ key }) => key).filter(Boolean));
  return keys.size > 0 && { unmatchedKeys: { keys: keys.size } };
}

function expectedOf(left, right, condition, { type, sorted, select }) {
  const inDirection = pairsOf(left, right, condition);
  const allowed = inDirection.filter(({ distance }) => condition?.within === undefined || distance <= condition.within);
  const partners = pairGreedily(allowed);
  const unmatched = [left, right].map((rows) => rows.filter((row) => !partners.has(row)));

  const keeps = { matched: type !== 'anti', left: /left|full|anti/.test(type), right: /right|full/.test(type) };
  const leading = [
    ...left.filter((row) => (partners.has(row) ? keeps.matched : keeps.left)),
    ...(keeps.right ? unmatched[1] : []),
  ];
  const lines = (sorted ? leading.toSorted(bySortedOrder) : leading).map((row) => {
    const [l, r] = (row.table === 0 ? [row, partners.get(row)] : [undefined, row]).map(
      (own) => own?.cells ?? ['', '', ''],
    );
    if (type === 'semi' || type === 'anti') return select ? l[0] : l.join();
    return (select ? [r[0], l[0]] : [...l, ...r]).join();
  });

  const lost = unmatched[0].filter(canMatch);
  const [hadPair, hadDirection] = [allowed, inDirection].map(
    (pairs) => lost.filter((row) => pairs.some(({ l }) => l === row)).length,
  );
  const countsOf = (rows, table) => ({
    rows: rows.length,
    matched: partners.size / 2,
    unmatched: unmatched[table].length,
    ...keysOf(unmatched[table]),
  });
  const missingKey = lost.filter(({ key }) => key && !right.some((row) => canMatch(row) && row.key === key)).length;
  const asOf = { noCandidate: lost.length - hadDirection, missingKey, beyondWithin: hadDirection - hadPair };
  return {
    lines,
    unmatched: unmatched.map((rows) => rows.map(({ cells }) => cells.join())),
    report: {
      left: countsOf(left, 0),
      right: countsOf(right, 1),
      output: { rows: lines.length },
      oneToOne: { partnersTaken: hadPair },
      ...(condition && { ordered: { reusedRightRows: 0, asOf } }),
    },
  };
}
