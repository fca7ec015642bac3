// Skipping files and row groups gives the rows that reading them all does.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { add, commits, field, metaData, protocol } from '../formats/logs/delta-tables.mjs';
import { written } from '../formats/parquet/support.mjs';
import { filtered, filteredLate, NO_ROWS } from '../plan/skipping/support.mjs';
import { filesAt } from '../support/library.mjs';
import { forAll } from './property.mjs';

const LONG = 'm'.repeat(31);
const quoted = (text) => `'${text}'`;
const isoOf = (micros) => new Date(Math.floor(Number(micros) / 1000)).toISOString();
const dayOf = (days) => new Date(days * 864e5).toISOString().slice(0, 10);

/** Each column's values are in rising order. `logged` spells a bound as Spark does in Delta's log. */
const COLUMNS = {
  big: {
    element: { type: 'INT64' },
    delta: 'long',
    values: [-(2n ** 63n), -1n, 0n, 2n ** 53n, 2n ** 53n + 1n, 2n ** 53n + 2n],
    constants: ['-1', '0', '0.5', '9007199254740992', '9007199254740993', '9007199254740994', '1e0'],
  },
  unsigned: {
    element: { type: 'INT32', converted_type: 'UINT_32' },
    delta: 'long',
    values: [0, 7, 2 ** 31, 2 ** 32 - 1],
    constants: ['-1', '7', '2147483648', '4294967295'],
  },
  real: {
    element: { type: 'DOUBLE' },
    delta: 'double',
    values: [-Infinity, -1.5, -0, 0, 0.1, 1e300, Number.NaN],
    constants: ['-1.5', '0', '0.1', '1e301', "'NaN'::double"],
    logged: (value) => (Number.isFinite(value) ? value : `"${value}"`),
  },
  price: {
    element: { type: 'INT64', converted_type: 'DECIMAL', precision: 18, scale: 2 },
    delta: 'decimal(18,2)',
    values: [-150n, 0n, 999n, 1000n, 900719925474099301n],
    constants: ['-1.5', '9.99', '9.995', '10', '9007199254740993.01'],
    logged: (value) => Number(value) / 100,
  },
  name: {
    element: { type: 'BYTE_ARRAY', converted_type: 'UTF8' },
    delta: 'string',
    values: ['', 'NULL', 'a', 'a\tb', 'ab', `${LONG}ma`, `${LONG}m😀`, `${LONG}😀`, 'é'],
    constants: ['', 'a', 'ab', 'b', LONG, `${LONG}m`, `${LONG}ma`, `${LONG}m😀`, `${LONG}😀`, 'é'].map(quoted),
    logged: (value, isGreatest) =>
      JSON.stringify(value.slice(0, 32) + (isGreatest && value.length > 32 ? '\ufffd' : '')),
  },
  digits: {
    element: { type: 'BYTE_ARRAY', converted_type: 'UTF8' },
    delta: 'string',
    values: ['10', '100', '2', '9'],
    constants: ['2', '9', '10', '50', "'10'", "'9'"],
    subjects: ['digits::integer'],
    logged: JSON.stringify,
  },
  day: {
    element: { type: 'INT32', converted_type: 'DATE' },
    delta: 'date',
    values: [-1, 0, 19_723, 19_724],
    constants: ["date '1970-01-01'", "'2024-01-01'", "timestamp '2024-01-01 12:00:00'"],
    logged: (value) => `"${dayOf(value)}"`,
  },
  moment: {
    element: { type: 'INT64', converted_type: 'TIMESTAMP_MICROS' },
    delta: 'timestamp',
    values: [-1500n, -1n, 0n, 999n, 1000n, 1001n],
    constants: [
      '1969-12-31 23:59:59.9985',
      '1970-01-01 00:00:00',
      '1970-01-01 00:00:00.000999',
      '1970-01-01 00:00:00.001',
    ].map((time) => `'${time}Z'`),
    logged: (value) => `"${isoOf(value)}"`,
  },
};
const PART = {
  values: ['1', '10', '9', null],
  constants: ['1', '9', '9.5', "'10'"],
  subjects: ['part + 1', 'length(part)'],
};

function comparisons(name, { constants, subjects = [] }) {
  const subject = fc.constantFrom(name, ...subjects);
  const constant = fc.constantFrom(...constants);
  const sign = fc.constantFrom('<', '<=', '=', '!=', '>=', '>');
  const not = fc.constantFrom('', 'not ');
  const forms = [
    fc.tuple(subject, sign, constant).map((words) => words.join(' ')),
    fc.tuple(constant, sign, subject).map((words) => words.join(' ')),
    fc.tuple(subject, not, constant, constant).map(([a, no, b, c]) => `${a} ${no}between ${b} and ${c}`),
    fc
      .tuple(subject, not, constant, fc.constantFrom('null', ...constants))
      .map(([a, no, b, c]) => `${a} ${no}in (${b}, ${c})`),
    not.map((no) => `${name} is ${no}null`),
  ];
  const prefixes = [
    constant.map((text) => `starts_with(name, ${text})`),
    fc
      .tuple(not, constant, fc.constantFrom('%', '_', '%a', ''))
      .map(([no, text, end]) => `name ${no}like ${text.slice(0, -1)}${end}'`),
  ];
  return fc.oneof(...forms, ...(name === 'name' ? prefixes : []));
}

const leaf = fc.oneof(...Object.entries({ ...COLUMNS, part: PART }).map(([name, own]) => comparisons(name, own)));
const condition = fc.oneof(
  leaf,
  leaf.map((own) => `not (${own})`),
  fc
    .tuple(fc.constantFrom('', 'not '), leaf, fc.constantFrom('and', 'or'), leaf)
    .map(([not, a, word, b]) => `${not}(${a} ${word} ${b})`),
);

/** A row has the place of each column's value, or null. */
const row = fc.record(
  Object.fromEntries(Object.entries(COLUMNS).map(([name, { values }]) => [name, fc.option(fc.nat(values.length - 1))])),
);
const file = fc.record({ part: fc.constantFrom(...PART.values), rows: fc.array(row, { minLength: 1, maxLength: 4 }) });

function parquetOf(rows, number) {
  const stored = Object.entries(COLUMNS).map(([name, { values }]) => [
    name,
    rows.map((own) => values[own[name]] ?? null),
  ]);
  const elements = Object.entries(COLUMNS).map(([name, { element }]) => ({
    name,
    repetition_type: 'OPTIONAL',
    ...element,
  }));
  const id = { name: 'id', repetition_type: 'OPTIONAL', type: 'INT32' };
  const schema = [{ name: 'root', num_children: elements.length + 1 }, id, ...elements];
  return written(
    { id: rows.map((_, place) => 10 * number + place), ...Object.fromEntries(stored) },
    { schema, rowGroupSize: 2 },
  );
}

function statisticsOf(rows) {
  const members = (textOf) =>
    Object.entries(COLUMNS)
      .map(([name, column]) => [
        name,
        textOf(
          rows.map((own) => own[name]).filter((place) => place !== null),
          column,
        ),
      ])
      .flatMap(([name, text]) => (text === undefined ? [] : `"${name}":${text}`));
  const [least, greatest] = [Math.min, Math.max].map((pick) =>
    members((places, { values, logged = String }) =>
      places.length > 0 ? logged(values[pick(...places)], pick === Math.max) : undefined,
    ),
  );
  const nulls = members((places) => rows.length - places.length);
  return `{"numRecords":${rows.length},"minValues":{${least}},"maxValues":{${greatest}},"nullCount":{${nulls}}}`;
}

function filesOf(files, hasLog) {
  const paths = files.map(({ part }, number) => `part=${part ?? '__HIVE_DEFAULT_PARTITION__'}/${number}.parquet`);
  const fields = [field('id', 'integer'), ...Object.entries(COLUMNS).map(([name, { delta }]) => field(name, delta))];
  const adds = files.map(({ part, rows }, number) => add(paths[number], { part }, { stats: statisticsOf(rows) }));
  return {
    ...Object.fromEntries(files.map(({ rows }, number) => [`t/${paths[number]}`, parquetOf(rows, number)])),
    ...(hasLog && commits([[protocol(), metaData([...fields, field('part', 'string')], ['part']), ...adds]])),
  };
}

test.each([
  ['a folder of Parquet', false, 15],
  ['a Delta Lake table', true, 16],
])(
  '%s gives the same rows with and without skipping',
  async (_, hasLog, runs) => {
    const at = filesAt(NO_ROWS);
    const tables = fc.array(file, { minLength: 1, maxLength: 4 });
    const seen = { conditions: 0, skipping: 0 };
    await forAll(
      fc.tuple(tables, fc.array(condition, { minLength: 6, maxLength: 6 })),
      runs,
      async ([files, conditions]) => {
        rmSync(at('t'), { recursive: true, force: true });
        for (const [path, bytes] of Object.entries(filesOf(files, hasLog))) {
          mkdirSync(dirname(at(path)), { recursive: true });
          writeFileSync(at(path), bytes);
        }
        for (const own of conditions) {
          const expected = await filteredLate('t', at, own);
          const { skipped, ...actual } = await filtered('t', at, own);
          expect({ ...actual, skipped: undefined }, own).toEqual(expected);
          seen.conditions++;
          if (skipped) seen.skipping++;
        }
      },
    );
    expect(seen.skipping).toBeGreaterThan(seen.conditions / 3);
  },
  600_000,
);
