// Which key comes first, on tables that are made to mislead.
import { expect, test } from 'vitest';
import { filesAt, library } from '../support/library.mjs';
import { csv, day, dice, range, shuffled, word } from './tables.mjs';

async function keysOf(files) {
  const at = filesAt(files);
  const [left, right = left] = Object.keys(files).map(at);
  return (await library.suggest(left, right)).keys;
}

/** Each case makes two tables from some dice, and names the options of the key that must come first, if any must. */
const CASES = {
  'a shop, a product and a day, beside a count that both tables have': [
    (roll) => ({
      'a.csv': csv(
        'id,shop,product,date,units',
        range(600, (n) => [n, 1 + roll(6), 1 + roll(20), day(1 + roll(10)), roll(9)]),
      ),
      'b.csv': csv(
        'date,product,shop,units',
        range(1200, (n) => [day(1 + (n % 10)), 1 + (Math.floor(n / 10) % 20), Math.ceil(n / 200), roll(9)]),
      ),
    }),
    { on: 'shop,product,date' },
  ],
  'amounts that only a ledger and its bank statement share': [
    (roll) => {
      const amounts = range(300, () => (1 + roll(99_999)) / 100);
      return {
        'a.csv': csv(
          'entry,amount',
          amounts.map((amount) => [word(roll), amount]),
        ),
        'b.csv': csv(
          'text,paid',
          amounts.slice(60).map((amount) => [word(roll), amount.toFixed(2)]),
        ),
      };
    },
    { on: 'amount=paid', numeric: true },
  ],
  'small prices that any two tables share': [
    (roll) => ({
      'a.csv': csv(
        'entry,fee',
        range(900, () => [word(roll), (1 + roll(300)) / 100]),
      ),
      'b.csv': csv(
        'text,tip',
        range(150, () => [word(roll), (1 + roll(300)) / 100]),
      ),
    }),
    undefined,
  ],
  'a reference among small integers': [
    (roll) => ({
      'a.csv': csv(
        'line,qty,month,buyer',
        range(2000, (n) => [n, 1 + roll(20), 1 + roll(12), 1 + roll(300)]),
      ),
      'b.csv': csv(
        'id,age,rating',
        range(300, (n) => [n, 18 + roll(60), 1 + roll(5)]),
      ),
    }),
    { on: 'buyer=id' },
  ],
  'the same with no headers': [
    (roll) => ({
      'a.csv': csv(
        '',
        range(2000, (n) => [n, 1 + roll(20), 1 + roll(12), 1 + roll(300)]),
      ),
      'b.csv': csv(
        '',
        range(300, (n) => [n, 18 + roll(60), 1 + roll(5)]),
      ),
    }),
    { on: '4=1', leftHeader: false, rightHeader: false },
  ],
  "a reference that is named for its table, beside another table's and both tables' ids": [
    (roll) => ({
      'orders.csv': csv(
        'id,product_id,customer_id',
        range(400, (n) => [n, 1 + roll(480), 1 + roll(200)]),
      ),
      'customers.csv': csv(
        'id,name',
        range(500, (n) => [n, word(roll)]),
      ),
    }),
    { on: 'customer_id=id' },
  ],
  'a role that only the first rows of a table play': [
    (roll) => ({
      'a.csv': csv(
        'ticket,assignee,priority',
        range(3000, (n) => [n, 1 + roll(300), 1 + roll(5)]),
      ),
      'b.csv': csv(
        'emp_no,name',
        range(1000, (n) => [n, word(roll)]),
      ),
    }),
    { on: 'assignee=emp_no' },
  ],
  'nothing but a quantity that covers the range of an id': [
    (roll) => ({
      'a.csv': csv(
        'item,qty',
        range(500, () => [word(roll), 1 + roll(20)]),
      ),
      'b.csv': csv(
        'id,team',
        range(20, (n) => [n, word(roll)]),
      ),
    }),
  ],
  'the table that is looked up on the left': [
    (roll) => ({
      'users.csv': csv(
        'id,name',
        range(30, (n) => [n, word(roll)]),
      ),
      'posts.csv': csv(
        'id,author,likes',
        range(100, (n) => [n, 1 + roll(30), roll(9)]),
      ),
    }),
    { on: 'id=author' },
  ],
  'a key that half the rows lack, beside dates that all match and a shared name': [
    (roll) => ({
      'a.csv': csv(
        'date,status,ref',
        range(900, () => [day(1 + roll(200)), 'abc'[roll(3)], `K-${roll(400)}x`]),
      ),
      'b.csv': csv(
        'date,status,item',
        range(200, (n) => [day(n), 'abc'[roll(3)], `K-${n}x`]),
      ),
    }),
    { on: 'ref=item' },
  ],
  'a calendar': [
    (roll) => ({
      'a.csv': csv(
        'sold,units',
        range(900, () => [day(1 + roll(200)), roll(9)]),
      ),
      'b.csv': csv(
        'day,weekday',
        range(366, (n) => [day(n), n % 7]),
      ),
    }),
    { on: 'sold=day' },
  ],
  'a key that repeats on both sides': [
    (roll) => ({
      'a.csv': csv(
        'who,total',
        range(900, () => [`u${1000 + roll(200)}`, roll(90)]),
      ),
      'b.csv': csv(
        'stars,login',
        range(700, () => [roll(5), `u${1000 + roll(200)}`]),
      ),
    }),
    { on: 'who=login' },
  ],
  'two lists that share a tenth of their addresses': [
    () => ({
      'a.csv': csv(
        'id,email',
        range(500, (n) => [n, `p${n}@x.example`]),
      ),
      'b.csv': csv(
        'row,contact',
        range(700, (n) => [n, `p${n + 450}@x.example`]),
      ),
    }),
    { on: 'email=contact' },
  ],
  'two snapshots': [
    (roll) => {
      const rows = range(200, (n) => [n, word(roll), roll(50)]);
      return { 'a.csv': csv('id,name,qty', rows.slice(0, 190)), 'b.csv': csv('id,name,qty', rows.slice(5)) };
    },
    { on: 'id' },
  ],
  'a few rows with a shared id': [
    () => ({ 'a.csv': 'id,name\n1,Ann\n2,Bo\n3,Cy\n', 'b.csv': 'id,city\n2,Oslo\n3,Pune\n4,Lima\n' }),
    { on: 'id' },
  ],
  'a shop and a day': [
    (roll) => ({
      'a.csv': csv(
        'units,shop,sold',
        range(3000, () => [roll(30), 1 + roll(12), day(1 + roll(90))]),
      ),
      'b.csv': csv(
        'store,date,staff',
        range(12 * 90, (n) => [1 + (n % 12), day(Math.ceil(n / 12)), roll(30)]),
      ),
    }),
    { on: 'shop=store,sold=date' },
  ],
  'an order and a line': [
    (roll) => {
      const lines = range(900, (n) => [5000 + Math.ceil(n / 3), 1 + (n % 3)]);
      return {
        'a.csv': csv(
          'order,line,qty',
          lines.map((key) => [key, 1 + roll(9)]),
        ),
        'b.csv': csv(
          'qty,line,order',
          shuffled(lines, roll)
            .slice(300)
            .map(([order, line]) => [1 + roll(9), line, order]),
        ),
      };
    },
    { on: 'order,line' },
  ],
  'padded numbers': [
    () => ({
      'a.csv': csv(
        'zip',
        range(50, (n) => [String(n * 137).padStart(5, '0')]),
      ),
      'b.csv': csv(
        'postcode',
        range(60, (n) => [n * 137]),
      ),
    }),
    { on: 'zip=postcode', numeric: true },
  ],
  'spaces, capitals and accents': [
    () => ({
      'a.csv': csv(
        'n,town',
        range(50, (n) => [n % 7, `SÃO ${n}X `]),
      ),
      'b.csv': csv(
        'place,pop',
        range(60, (n) => [`Sao ${n}x`, n * 1000]),
      ),
    }),
    { on: 'town=place', trim: true, ignoreCase: true, ignoreAccents: true },
  ],
  'times in two spellings': [
    () => ({
      'a.csv': csv(
        'at',
        range(50, (n) => `${day(n)} 10:00:00`),
      ),
      'b.csv': csv(
        'time',
        range(60, (n) => `${day(n)}T10:00:00.000`),
      ),
    }),
    { on: 'at=time', compare: 'time' },
  ],
  'a typed number needs no option': [
    () => ({
      'a.jsonl': csv(
        '',
        range(50, (n) => JSON.stringify({ user: { id: n * 137 }, tags: [n] })),
      ),
      'b.csv': csv(
        'code',
        range(60, (n) => [String(n * 137).padStart(5, '0')]),
      ),
    }),
    { on: 'user.id=code' },
  ],
  'the domain of an address': [
    (roll) => ({
      'a.csv': csv(
        'email',
        range(90, () => `${word(roll)}@firm${roll(20)}.example`),
      ),
      'b.csv': csv(
        'site',
        range(25, (n) => `firm${n}.example`),
      ),
    }),
    { on: "split_part(email, '@', 2)=site", leftHeader: true },
  ],
  'one table that refers to itself': [
    (roll) => ({
      'staff.csv': csv(
        'id,name,manager_id',
        range(90, (n) => [n, word(roll), n > 1 ? 1 + roll(n / 4) : '']),
      ),
    }),
    { on: 'manager_id=id' },
  ],
  'nothing but small integers, dates and categories': [
    (roll) => ({
      'a.csv': csv(
        'id,qty,date,status',
        range(800, (n) => [n, 1 + roll(40), day(roll(300)), 'abc'[roll(3)]]),
      ),
      'b.csv': csv(
        'id,age,date,status',
        range(3000, (n) => [n, 18 + roll(60), day(roll(300)), 'abc'[roll(3)]]),
      ),
    }),
  ],
  'nothing but row numbers, whose rows disagree': [
    (roll) => ({
      'a.csv': csv(
        'id,name',
        range(100, (n) => [n, word(roll)]),
      ),
      'b.csv': csv(
        'id,name',
        range(120, (n) => [n, word(roll)]),
      ),
    }),
  ],
  'nothing but prices and a constant': [
    (roll) => ({
      'a.csv': csv(
        'year,price',
        range(300, () => [2024, `${roll(50)}.99`]),
      ),
      'b.csv': csv(
        'year,price',
        range(40, (n) => [2024, `${n}.99`]),
      ),
    }),
  ],
  'an empty table': [() => ({ 'a.csv': 'id,name\n', 'b.csv': '' })],
};

test.each(Object.entries(CASES))('%s', async (_, [make, options]) => {
  for (const seed of [1, 2, 3]) expect((await keysOf(make(dice(seed))))[0]?.options, `seed ${seed}`).toEqual(options);
});

test('the shares and the shape are those of the join', async () => {
  const [best] = await keysOf({
    'a.csv': 'n,k\n1,xa1\n2,xa1\n3,xb2\n4,\n5,xz9\n',
    'b.csv': 'code\nxa1\nxb2\nxc3\nxd4\nxe5\n',
  });
  expect(best).toMatchObject({ left: 'k', right: 'code', leftMatched: 0.75, rightMatched: 0.4, shape: 'm:1' });
});

const PUBLIC_PAIRS = [
  ['openflights/routes.dat', 'openflights/airports.dat', '4=1'],
  ['openflights/routes.dat', 'openflights/airlines.dat', '2=1'],
  ['royal92/child-parent.tsv', 'royal92/people.tsv', 'parent=id'],
  ['royal92/child-parent.tsv', 'royal92/child-parent.tsv', 'parent=child'],
  ['nycflights13/flights.csv.gz', 'nycflights13/airlines.csv', 'carrier'],
  ['nycflights13/flights.csv.gz', 'nycflights13/planes.csv', 'tailnum'],
  ['nycflights13/flights.csv.gz', 'nycflights13/airports.csv', 'dest=faa'],
  ['nycflights13/flights.csv.gz', 'nycflights13/weather.csv', 'origin,time_hour'],
  ['nycflights13/weather.csv', 'nycflights13/airports.csv', 'origin=faa'],
  ['nycflights13/airports.csv', 'openflights/airports.dat', 'faa=5'],
  ['geonames/countryInfo.txt', 'geonames/admin1CodesASCII.txt', "#ISO=split_part(#1, '.', 1)"],
  ['geonames/countryInfo.txt', 'openflights/airports.dat', 'Country=4'],
  ['china-divisions/cities.csv', 'china-divisions/provinces.csv', 'provinceCode=code'],
  ['china-divisions/areas.csv', 'china-divisions/cities.csv', 'cityCode=code'],
  ['iab-taxonomy/content-taxonomy-3.1.tsv', 'iab-taxonomy/content-taxonomy-3.1.tsv', 'Parent=Unique ID'],
  ['nycflights13/planes.csv', 'nycflights13/weather.csv', undefined],
  ['royal92/people.tsv', 'china-divisions/areas.csv', undefined],
];

test.for(PUBLIC_PAIRS)('%s and %s join on %s', async ([left, right, on], { skip }) => {
  const { MRJOIN_DATA } = process.env;
  skip(!MRJOIN_DATA, 'MRJOIN_DATA does not name the folder of public data');
  const { keys } = await library.suggest(`${MRJOIN_DATA}/${left}`, `${MRJOIN_DATA}/${right}`);
  expect(keys[0]?.options.on).toBe(on);
});
