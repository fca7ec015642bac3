// The rows of the sweep's tables: orders, their customers, and the few other tables that some options need.
import { Random } from '../data/random';
import { MILLION, scaled } from '../data/tables';
import { city, personName, title } from '../data/text';

export const ORDER_COUNT = 2 * MILLION;
/** The number of customers, as a share of the number of orders. */
export const CUSTOMERS = 1 / 10;
/** The share of the orders that belong to a customer. */
export const MATCHED = 10 / 11;
const CUSTOMER_COUNT = CUSTOMERS * ORDER_COUNT;
const NEW_YEAR = Date.UTC(2024, 0, 1);
/** Drawing cells from a pool of this size is several times as fast as composing one for each row. */
const POOL_SIZE = 2 ** 16;

/** What the keys are made of, and how long the orders are. */
export interface Shape {
  name: string;
  /** A key is one of these words, a hyphen and a number. */
  keyWords: string[];
  /** The number of further text columns in the orders. */
  notes: number;
}

/** A table's header and then its rows, with no quoting. */
export type Rows = (shape: Shape, scale: number) => Iterable<string[]>;

const keyOf = ({ keyWords }: Shape, number: number): string => `${keyWords[number % keyWords.length]}-${number}`;
const timeAt = (seconds: number): string => new Date(NEW_YEAR + 1000 * seconds).toJSON().slice(0, 19).replace('T', ' ');
const moneyOf = (random: Random): string => (random.below(50_000) / 100).toFixed(2);
const poolOf = (make: () => string): string[] => Array.from({ length: POOL_SIZE }, make);

const buyerOf = (random: Random, scale: number): number => 1 + random.below(scaled(CUSTOMER_COUNT, scale) / MATCHED);
const customerNumbers = (random: Random, scale: number) => random.shuffledIds(scaled(CUSTOMER_COUNT, scale));

/** `account` is the number in the customer's key. One item in five holds a comma. */
export const orders: Rows = function* (shape, scale) {
  const random = new Random(21);
  const times = poolOf(() => timeAt(random.below(365 * 86_400)));
  const amounts = poolOf(() => moneyOf(random));
  const items = poolOf(() =>
    title(random)
      .split(' ', 2)
      .join(random.below(5) === 0 ? ', ' : ' '),
  );
  const texts = poolOf(() => title(random));
  const notes = Array.from({ length: shape.notes }, (_, at) => `note${at + 1}`);
  yield ['customer', 'id', 'account', 'placed', 'amount', 'item', ...notes];
  for (let id = 1; id <= scaled(ORDER_COUNT, scale); id++) {
    const buyer = buyerOf(random, scale);
    const row = [
      keyOf(shape, buyer),
      `${id}`,
      `${buyer}`,
      random.pick(times),
      random.pick(amounts),
      random.pick(items),
    ];
    for (const _ of notes) row.push(random.pick(texts));
    yield row;
  }
};

/** Each customer's `since` and `until` span all the orders, and `number` to `last` is a range that holds one account. */
export const customers: Rows = function* (shape, scale) {
  const random = new Random(22);
  yield ['customer', 'number', 'last', 'since', 'until', 'name', 'city'];
  for (const number of customerNumbers(random, scale)) {
    const [since, until] = [timeAt(-1 - random.below(86_400)), timeAt(366 * 86_400 + random.below(86_400))];
    yield [keyOf(shape, number), `${number}`, `${number}.5`, since, until, personName(random), city(random)];
  }
};

/** Gives the rows with a change made to each but the header. `line` counts from 1. */
export function changed(rows: Rows, change: (row: string[], line: number) => string[]): Rows {
  return function* (shape, scale) {
    let line = 0;
    for (const row of rows(shape, scale)) yield line++ === 0 ? row : change(row, line - 1);
  };
}

/** Gives the rows with their first cell made anew from the number in the key. */
export function keyedBy(rows: Rows, spell: (number: number) => string): Rows {
  return changed(rows, ([key, ...cells]) => [spell(Number(key.slice(key.lastIndexOf('-') + 1))), ...cells]);
}

export const SPELLINGS = {
  time: (number: number) => timeAt(97 * number),
  zonedTime: (number: number) => `${timeAt(97 * number).replace(' ', 'T')}Z`,
  dayFirst: (number: number) => timeAt(97 * number).replace(/(\d+)-(\d+)-(\d+)/, '$3/$2/$1'),
  duration: (number: number) => `PT${Math.floor(number / 60)}M${number % 60}S`,
  address: (number: number) => `10.${number >> 16}.${(number >> 8) & 255}.${number & 255}`,
};

/** A forest in which every parent has ten children, and nine names in ten are three steps below a root. */
export const edges: Rows = function* (shape, scale) {
  const random = new Random(23);
  yield ['child', 'parent', 'quantity'];
  const ids = random.shuffledIds(scaled(ORDER_COUNT, scale));
  for (const id of ids) {
    yield [keyOf(shape, id), id < ids.length / 1000 ? '' : keyOf(shape, Math.floor(id / 10)), `${1 + random.below(9)}`];
  }
};

export const currencies: Rows = () => [['currency'], ['EUR']];
