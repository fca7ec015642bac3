// Tables as people have them: mailing lists, logs, ledgers, bank exports, surveys, reviews and sensor readings.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { Random } from './random';
import { csvTable, MILLION, scaled, type Table } from './tables';
import { city, csvPersonName, csvTitle, personName, title } from './text';
import { writeLines } from './write-lines';

/** Makes one line. `id` goes through the numbers below `count` in random order. */
type LineMaker = (random: Random, id: number, count: number) => string;

const NEW_YEAR = Date.UTC(2024, 0, 1);
const DAY = 86_400_000;
const CURRENCIES = 'USD GBP CHF JPY SEK NOK PLN CZK'.split(' ');

const money = (random: Random): string => (random.below(100_000) / 100).toFixed(2);
const dateOf = (day: number): string => new Date(NEW_YEAR + day * DAY).toJSON().slice(0, 10);
const hex = (number: number, salt: number): string => (Math.imul(number + 1, salt) >>> 0).toString(16).padStart(8, '0');

function* linesOf(count: number, line: LineMaker): Generator<string> {
  const random = new Random(count);
  for (const id of random.shuffledIds(count)) yield line(random, id - 1, count);
}

const csv = (file: string, columns: string, count: number, line: LineMaker): Table =>
  csvTable(file, columns.split(','), (scale) => linesOf(scaled(count, scale), line));

/** Makes a table whose first line, if it has one, is not its columns' names between commas. */
const other = (file: string, format: Table['format'], head: string[], count: number, line: LineMaker): Table => ({
  file,
  format,
  columns: head[0]?.split(/[\t;]/) ?? [],
  hasHeader: true,
  write: (path, scale) => writeLines(path, head, linesOf(scaled(count, scale), line)),
});

const mailOf = (id: number): string => `member.${hex(id, 0x9e3779b1)}@example.org`;

export const contacts = csv('contacts.csv', 'email,name,city,signed_up', 5 * MILLION, (random, id) => {
  const email = random.pick([mailOf(id), mailOf(id), `M${mailOf(id).slice(1)}`, `${mailOf(id).toUpperCase()} `]);
  return `${email},${csvPersonName(random)},${city(random)},${dateOf(random.below(365))}`;
});
export const optOuts = csv(
  'opt-outs.csv',
  'address,day',
  MILLION,
  (random, _, count) => `${mailOf(random.below(6 * count))},${dateOf(random.below(365))}`,
);

export const requests = other('requests.jsonl', 'jsonl', [], 2 * MILLION, (random, id, count) =>
  JSON.stringify({
    request: `r-${hex(id, 0x85ebca6b)}`,
    user: { id: random.below(count / 10), agent: `Mozilla/5.0 (${city(random)})`, roles: ['reader'] },
    http: { method: 'GET', path: `/${title(random).replaceAll(' ', '/')}`, status: random.below(5) > 0 ? 200 : 404 },
    ms: random.below(900),
  }),
);
export const plans = csv(
  'plans.csv',
  'account,plan',
  MILLION / 5,
  (random, id) => `${id},${random.pick(['free', 'team', 'business'])}`,
);

function uuidOf(id: number): string {
  const digits = [0x9e3779b1, 0x85ebca6b, 0xc2b2ae35, 0x27d4eb2f].map((salt) => hex(id, salt)).join('');
  return digits.replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

/** One row in fifty of each side is missing from the other. */
export const ledger = csv(
  'ledger.csv',
  'payment,booked,amount',
  2 * MILLION,
  (random, id) => `${uuidOf(id)},${dateOf(random.below(365))},${money(random)}`,
);
export const settled = csv(
  'settled.csv',
  'payment,paid,fee',
  2 * MILLION,
  (random, id, count) => `${uuidOf(id + Math.floor(count / 50))},${money(random)},0.${10 + random.below(90)}`,
);

export const bookings = other('bookings.csv', 'csv', ['Datum;Waehrung;Betrag;Zweck'], 4 * MILLION, (random) =>
  [
    dateOf(random.below(365)).split('-').reverse().join('.'),
    random.pick(CURRENCIES),
    money(random).replace('.', ','),
    title(random),
  ].join(';'),
);
/** There are no rates on two days of each week. */
export const rates = csvTable('rates.csv', ['currency', 'day', 'rate'], function* () {
  const random = new Random(31);
  for (let day = 0; day < 365; day++) {
    if (day % 7 < 5)
      yield* CURRENCIES.map((name) => `${name},${dateOf(day).split('-').reverse().join('.')},${money(random)}`);
  }
});

const QUESTIONS = Array.from({ length: 400 }, (_, at) => `q${at + 1}`);
const ANSWERS = ['1', '2', '3', '4', '5', '', '99'];
export const survey = csv(
  'survey.csv',
  `${QUESTIONS},respondent`,
  300_000,
  (random, id) => `${QUESTIONS.map(() => random.pick(ANSWERS))},R${id}`,
);
export const weights = csv(
  'weights.csv',
  'person,weight,region',
  290_000,
  (random, id) => `R${id},${money(random)},${city(random)}`,
);

export const reviews = csv('reviews.csv', 'review,text,product,stars', 600_000, (random, id, count) => {
  const sentences = Array.from(
    { length: 5 + random.below(40) },
    () => title(random) + random.pick(['. ', ', ', '.\n', ' ""so"" ']),
  );
  return `${id},"${sentences.join('')}",B${hex(random.below(count / 10), 0x9e3779b1)},${1 + random.below(5)}`;
});
export const recalled = csv(
  'recalled.csv',
  'item,reason',
  20_000,
  (random, id) => `B${hex(id, 0x9e3779b1)},${csvTitle(random)}`,
);

export const clicks = csv('clicks.csv', 'visitor,url', 2 * MILLION, (random, _, count) => {
  const query = `utm_source=mail&utm_campaign=c${random.below(2200)}&ref=${hex(random.below(count), 0x9e3779b1)}`;
  return `v${random.below(count / 4)},https://shop.example.com/${title(random).replaceAll(' ', '-')}?${query}`;
});
export const campaigns = csvTable('campaigns.csv', ['campaign', 'channel'], () =>
  Array.from({ length: 2000 }, (_, id) => `c${id},channel ${id % 12}`),
);

export const catalog = csv(
  'catalog.csv',
  'sku,product,price,stock,warehouse',
  5 * MILLION,
  (random, id) => `SKU-${id},${csvTitle(random)},${money(random)},${random.below(500)},${city(random)}`,
);
/** A change gives a price or a stock, and one in ten is for a new product. */
export const priceChanges = csv(
  'price-changes.csv',
  'sku,price,stock',
  MILLION / 2,
  (random, id) => `SKU-${11 * id},${random.below(2) ? `${money(random)},` : `,${random.below(500)}`}`,
);

const STATIONS = 5000;
/** A folder with a small gzipped file for each day. */
export const readings: Table = {
  ...csvTable('readings', ['station', 'taken', 'celsius', 'humidity'], () => []),
  write(path, scale) {
    mkdirSync(path);
    const random = new Random(32);
    for (let day = 0; day < 365; day++) {
      const line = (): string =>
        `S${random.below(STATIONS)},${dateOf(day)} ${10 + random.below(14)}:00:00,${(random.below(600) / 10 - 20).toFixed(1)},${random.below(100)}\n`;
      const lines = Array.from({ length: scaled(20_000, scale) }, line);
      writeFileSync(join(path, `${dateOf(day)}.csv.gz`), gzipSync(`${readings.columns}\n${lines.join('')}`));
    }
  },
};
export const stations = csvTable('stations.csv', ['code', 'town', 'keeper'], () =>
  linesOf(STATIONS, (random, id) => `S${id},${city(random)},${personName(random)}`),
);

const variantOf = (id: number): string =>
  `chr${1 + (id % 22)}\t${10_000 + 37 * id}\t${'ACGT'[id % 4]}\t${['T', 'GA', 'C'][id % 3]}`;
export const calls = other(
  'calls.tsv',
  'tsv',
  ['chrom\tpos\tref\talt\tquality\tgenotype'],
  3 * MILLION,
  (random, id) => `${variantOf(2 * id)}\t${money(random)}\t${random.pick(['0/1', '1/1'])}`,
);
export const knownVariants = other(
  'known-variants.tsv',
  'tsv',
  ['chrom\tpos\tref\talt\trsid\tfrequency'],
  4 * MILLION,
  (random, id) => `${variantOf(id)}\trs${id}\t0.${random.below(10_000)}`,
);
