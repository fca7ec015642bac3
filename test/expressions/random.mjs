// Random expressions of every kind, written so that DuckDB reads the same text. Its table has typed columns.
import fc from 'fast-check';

const decimal = (precision, scale) => ({ kind: 'decimal', precision, scale });

/** For each column: DuckDB's type, the type that mrjoin has if the table is typed, and some values. */
export const COLUMNS = {
  s: [
    'varchar',
    { kind: 'string' },
    ['a', 'ab,c', ' Ab ', 'é,Ü,ß', 'a,,b,', '日本語 x', '50%_', 'x\ty\nz', '😀aİ', 'aaa', "o'k"],
  ],
  u: ['varchar', { kind: 'string' }, ['a', ',', 'b', 'é', 'aa', '%', 'A_', '%a%', ' ']],
  i: ['bigint', { kind: 'integer', bits: 64, signed: true }, ['0', '1', '2', '3', '-1', '-2', '7', '-12', '15']],
  n: [
    'decimal(12, 2)',
    decimal(12, 2),
    ['0.00', '1.50', '-1.50', '2.25', '0.05', '-0.45', '99999999.99', '3.00', '123456.78'],
  ],
  w: [
    'decimal(24, 3)',
    decimal(24, 3),
    ['9007199254740.993', '-12345678901234567.895', '0.001', '1.500', '9007199254740.991'],
  ],
  d: ['date', { kind: 'date' }, ['2024-01-31', '2024-02-29', '1969-12-31', '2023-12-31', '2021-01-03', '1900-03-01']],
  t: [
    'timestamp',
    { kind: 'timestamp', unit: 'us', utc: false },
    [
      '2024-01-31T00:00:00',
      '2024-02-29T23:59:59.999999',
      '1969-12-31T12:30:00.5',
      '2021-01-03T07:08:09',
      '2024-03-31T01:00:00.0005',
    ],
  ],
};

export const ROWS = 40;

export const TABLE = Object.fromEntries(
  Object.entries(COLUMNS).map(([name, [, , values]], seed) => [
    name,
    fc.sample(fc.constantFrom(null, ...values), { seed, numRuns: ROWS, unbiased: true }),
  ]),
);

/** In a rule, each word in braces stands for an expression of that kind. The rules after a kind's first list have such words. */
const RULES = {
  text: [
    ['s', 'u', "'a'", "'é'", "','", "''", "'b,c'", 'null::varchar'],
    [
      'lower({text})',
      'upper({text})',
      'trim({text})',
      "trim({text}, 'aé ')",
      'substr({text}, {small})',
      'substr({text}, {small}, {small})',
      'left({text}, {small})',
      'right({text}, {small})',
      'replace({text}, {text}, {text})',
      'split_part({text}, {text}, {small})',
      "lpad({text}, {small}::integer, 'xé')",
      'concat({text}, {text}, {whole})',
      '({text} || {text})',
      'strip_accents({text})',
      'regexp_extract({text}, {regex})',
      'regexp_extract({text}, {regex}, 1)',
      "regexp_replace({text}, {regex}, '<\\0>')",
      "regexp_replace({text}, {regex}, {plain}, 'gi')",
      "regexp_replace({text}, {class}, '', 'g')",
      "regexp_replace({text}, {class}, '$', 'g')",
      'coalesce({text}, {text})',
      'nullif({text}, {text})',
      'case when {boolean} then {text} when {boolean} then {text} end',
      "case {text} when 'a' then {text} else {text} end",
      'least({text}, {text})',
      '({whole})::varchar',
      '({boolean})::varchar',
      '({time} + interval 1 hour)::varchar',
      'strftime({time}, {format})',
    ],
  ],
  small: [['(i + 0)', '0', '1', '2', '3', '-1', '-2', '9'], ['length({text})']],
  whole: [
    ['(i + 0)', '2::bigint', '(-7)::bigint', '0::bigint'],
    [
      '{small}::bigint',
      '({whole} + {whole})',
      '({whole} * {whole})',
      '({whole} % {whole})',
      'year({time})',
      'month({time})',
      'day({time})',
      'hour({time})',
      'date_diff({unit}, {time}, {time})',
      '({date} - {date})::bigint',
      'try_cast({number} as tinyint)::bigint',
      '(epoch_ms({time}) % 100000)',
    ],
  ],
  number: [
    ['(n + 0)', '(w - 0)', '(i + 0)', '1.50', '-0.125', '3', '0', '9007199254740993'],
    [
      '{whole}',
      '({number} + {number})',
      '({number} - {number})',
      '({number} * {number})',
      '(try_cast({number} as decimal(20, 3)) % try_cast({number} as decimal(20, 2)))',
      '(- {number})',
      'abs({number})',
      'round({number}, 1)',
      'round({number}, -1)',
      'round({number})',
      'floor(n * {number})',
      'ceil(n * {number})',
      'greatest({number}, {number}, {number})',
      'coalesce({number}, {number})',
      'nullif({number}, {number})',
      'case when {boolean} then {number} else {number} end',
      'try_cast({number} as decimal(6, 1))',
    ],
  ],
  double: [
    ['1e0', '2.5e-1', 'n::double'],
    [
      '({whole} / nullif({whole}, 0))',
      '({double} + {double})',
      '({double} * n)',
      '(n / nullif({double}, 0))',
      'round({double}, 2)',
      'floor({double})',
      'abs({double})',
      'least({double}, {whole})',
    ],
  ],
  date: [
    ['d::date', "date '2024-01-31'"],
    ['({date} + {small}::integer)', '({time})::date', 'greatest({date}, {date})'],
  ],
  time: [
    ['t::timestamp', "timestamp '2024-01-31 12:00:00'"],
    [
      '(t + {interval})',
      '(d - {interval})',
      '({time} - {interval})',
      '({date} + {interval})',
      'date_trunc({unit}, {time})',
      'date_trunc({unit}, t)',
      'coalesce({time}, {date})',
      'epoch_ms({whole} * 999)',
      "strptime(strftime({time}, '%d/%m/%Y %I:%M %p'), '%d/%m/%Y %I:%M %p')",
    ],
  ],
  boolean: [
    [
      'true',
      'false',
      'null::boolean',
      'i > 0',
      "s = 'a'",
      "s != 'ab,c'",
      "u in ('a', 'é', '')",
      "s not in ('aaa', ' Ab ', '日本語 x')",
      'n between -1.5 and 2.25',
      'w != 0.001',
      "t > '1969-12-31 12:30:00'",
      "t <= date '2024-01-31'",
      'n < 1e0',
      'n <= 1.5',
      'w = 1.5',
      'i < n',
      "d >= '2024-01-31'",
      'd < t',
      'i in (1, 2.0, -12)',
      "t between date '2000-01-01' and d",
    ].map((rule) => `(${rule})`),
    [
      '{text} {sign} {text}',
      '{number} {sign} {number}',
      '{double} {sign} {whole}',
      '{time} {sign} {time}',
      '{date} {sign} {time}',
      '{time} - {time} {sign} interval 30 day',
      '{boolean} and {boolean}',
      '{boolean} or {boolean} and {boolean}',
      '{boolean} or {boolean} or {boolean}',
      'not {boolean}',
      '{boolean} is not true',
      '{text} is null',
      '{number} is not null',
      '{number} is distinct from {number}',
      '{text} is not distinct from {text}',
      '{number} between {number} and {number}',
      "{text} in ('a', 'é', '', {text})",
      '{number} not in (1.5, 0, 9007199254740.993, {number})',
      "{date} in ('2024-01-31', null)",
      '{text} like {like}',
      '{text} not ilike {like}',
      '{text} like {text}',
      "{text} like '%!%!_' escape '!'",
      'contains({text}, {text})',
      'starts_with({text}, {text})',
      'regexp_matches({text}, {regex})',
    ].map((rule) => `(${rule})`),
  ],
  sign: [['=', '!=', '<', '<=', '>', '>=']],
  plain: [["''", "'é'", "'\\\\'"]],
  like: [["'a%'", "'%a'", "'%,%'", "'_'", "'%a_'", "'_%_'", "'%é%ß'", "'a%a%a'", "'%'", "''", "'%_,_%'", "'__語%'"]],
  regex: [["'(a+)'", "'^(.)'", "'([^,]*),'", "'(\\w)$'", "'(é|b)?'", "'\\s*(\\pL)'", "'(?i)(A)\\b'"]],
  class: [["'[^a-c]'", "'\\s+'", "'\\W'", "'[\\s,%-]+'", "'[^\\w]'"]],
  format: [["'%Y-%m-%d %H:%M:%S.%f'", "'%-d %b %y, %a %j'", "'%G-W%V-%u %U %W %w'", "'%B %A %I%p %g %%'"]],
  unit: [
    ['year', 'quarter', 'month', 'week', 'day', 'hour', 'minute', 'second', 'millisecond'].map((unit) => `'${unit}'`),
  ],
  interval: [
    [
      'interval 1 month',
      'interval 3 day',
      "interval '2 years'",
      'interval (i) hour',
      'interval 1500 millisecond',
      'interval (i) month',
      '2 * interval 1 week',
    ],
  ],
};

/** Writes an expression from a list of random numbers, which shrink towards the simplest rules. */
function written(kind, depth, choices) {
  const [leaves, branches = []] = RULES[kind];
  const choice = choices.next().value ?? 0;
  const rules = depth === 0 || branches.length === 0 || (depth < 3 && choice % 3 === 0) ? leaves : branches;
  return rules[Math.floor(choice / 3) % rules.length].replace(/{(\w+)}/g, (_, part) =>
    written(part, Math.max(depth - 1, 0), choices),
  );
}

export const expressions = fc
  .tuple(
    fc.constantFrom('text', 'number', 'whole', 'double', 'time', 'boolean', 'boolean'),
    fc.array(fc.nat(9999), { minLength: 40, maxLength: 40 }),
  )
  .map(([kind, choices]) => ({ kind, text: written(kind, 3, choices.values()) }));
