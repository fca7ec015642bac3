// The sweep's entries for expressions. Each adds one computed column to the plain join.
import { type Entry, JOINED, option } from './entry';

const EXPRESSIONS = [
  'amount * 1.2 + account',
  'amount / 3',
  "case when amount > 100 then 'large' else 'small' end",
  "item like '%ing%'",
  "customer ilike '%ER-1%'",
  "item in ('old river', 'new bridge')",
  'cast(amount as double)',
  'placed + interval 1 month',
  'lower(customer)',
  'upper(customer)',
  'length(trim(customer))',
  'substr(customer, 3, 4) || left(customer, 2) || right(customer, 2)',
  "replace(item, ' ', '_')",
  "split_part(customer, '-', 2)",
  "lpad(id, 12, '0')",
  "concat(name, ' in ', city)",
  "starts_with(item, 'a') or contains(item, 'ing')",
  'strip_accents(name)',
  "regexp_matches(customer, '[0-9]{3}7$')",
  "regexp_extract(customer, '-([0-9]+)', 1)",
  "regexp_replace(item, '[^a-z]+', '_', 'g')",
  'round(abs(amount), 1) + floor(amount) + ceil(amount)',
  'least(amount, 100) + greatest(amount, 400)',
  "coalesce(nullif(item, 'old river'), name)",
  "date_trunc('week', placed)",
  "date_diff('day', since, placed)",
  'year(placed) + month(placed) + day(placed) + hour(placed)',
  "strptime(placed, '%Y-%m-%d %H:%M:%S')",
  "try_strptime(item, '%d/%m/%Y')",
  "strftime(placed, '%d %b %Y')",
  'epoch_ms(account)',
  'to_timestamp(account)',
];

/** DuckDB reads every column as text, and has to be told which to read as numbers and as times. */
function forDuckDb(expression: string): string {
  const casts = expression.replace(/\bamount\b/g, 'amount::DECIMAL(9, 2)').replace(/\baccount\b/g, 'account::BIGINT');
  const qualified = casts.replace(/\bcustomer\b/g, 'l.customer');
  return expression.includes('strptime') ? qualified : qualified.replace(/\b(placed|since)\b/g, '$1::TIMESTAMP');
}

export const FUNCTIONS: Entry[] = EXPRESSIONS.map((expression) => ({
  ...option(`--select "*, ${expression.replace(/\bcustomer\b/g, 'left.customer')} as computed"`, {
    reason: expression.startsWith('regexp_') ? 'A pattern is matched against each cell.' : undefined,
    peer: { sql: `SELECT *, ${forDuckDb(expression)} FROM ${JOINED}` },
  }),
  label: `--select ${expression}`,
}));
