import { Random } from './random';
import { city, csvPersonName, csvTitle, email, personName, title } from './text';
import { writeLines } from './write-lines';

export type Format = 'tsv' | 'csv' | 'parquet' | 'jsonl';

export type ValueType = 'text' | 'integer' | 'float' | 'boolean';

export interface Table {
  file: string;
  format: Format;
  columns: string[];
  hasHeader: boolean;
  /** For JSON Lines, whose peers are spared finding them. */
  types?: ValueType[];
  /** The same rows as a plain file, which the query that checks a result reads in its place. */
  plain?: Table;
  /** Makes the file. `scale` multiplies the number of rows. */
  write(path: string, scale: number): void;
}

/** Two small tables and then a large one, with the key in the first column of each. */
export type ThreeTables = [Table, Table, Table];

/** The rows, without the header. */
type Rows = (scale: number) => Iterable<string>;

export const MILLION = 1_000_000;
const USER_COLUMNS = ['id', 'name', 'city', 'born'];
const POST_COLUMNS = ['user_id', 'post_id', 'title'];
const EDGE_COLUMNS = ['child', 'parent'];
const HOT_KEY = 1;

type AuthorPicker = (random: Random, userCount: number) => number;

/** Ten posts in eleven have an author among the users. */
const mostlyKnown: AuthorPicker = (random, userCount) => 1 + random.below(Math.round(userCount * 1.1));
const rarelyKnown: AuthorPicker = (random, userCount) => 1 + random.below(userCount * 100);
const oftenTheSame: AuthorPicker = (random, userCount) =>
  random.below(3) === 0 ? HOT_KEY : mostlyKnown(random, userCount);

export const users = userTable('users.tsv', MILLION);
export const posts = postTable('posts.tsv', 10 * MILLION, MILLION, mostlyKnown);
export const skewedPosts = postTable('skewed-posts.tsv', 10 * MILLION, MILLION, oftenTheSame);
export const sparsePosts = postTable('sparse-posts.tsv', 10 * MILLION, MILLION, rarelyKnown);
export const manyUsers = userTable('many-users.tsv', 10 * MILLION);
export const spreadPosts = postTable('spread-posts.tsv', 10 * MILLION, 10 * MILLION, mostlyKnown);
export const hotPosts = postTable('hot-posts.tsv', 5 * MILLION, MILLION, () => HOT_KEY);
export const hotUser = fixedSize(userTable('hot-user.tsv', 1));
export const tenUsers = fixedSize(userTable('ten-users.tsv', 10));
export const tenPosts = fixedSize(postTable('ten-posts.tsv', 10, 10, mostlyKnown));

export const emails = tsvTable('emails.tsv', ['owner_id', 'email'], function* (scale) {
  const random = new Random(3);
  for (const id of random.shuffledIds(scaled(MILLION, scale))) yield `${id}\t${email(random)}`;
});

export const csvUsers = csvTable('users.csv', USER_COLUMNS, function* (scale) {
  const random = new Random(4);
  for (const id of random.shuffledIds(scaled(MILLION, scale))) {
    yield `${id},${csvPersonName(random)},${city(random)},${birthYear(random)}`;
  }
});

export const csvPosts = csvTable('posts.csv', POST_COLUMNS, function* (scale) {
  const random = new Random(5);
  const userCount = scaled(MILLION, scale);
  const postCount = scaled(5 * MILLION, scale);
  for (let id = 1; id <= postCount; id++) yield `${mostlyKnown(random, userCount)},${id},${csvTitle(random)}`;
});

/** Everyone but two founders has two different parents, who came earlier. */
export const family = tsvTable('family.tsv', EDGE_COLUMNS, function* (scale) {
  const random = new Random(6);
  const edgeCount = 2 * scaled(2.5 * MILLION, scale);
  const ids = random.shuffledIds(edgeCount / 2 + 2);
  for (const edge of random.shuffledIds(edgeCount)) {
    const child = 2 + ((edge - 1) >> 1);
    // One parent has an even place and the other an odd one, so no edge is repeated.
    const parent = 2 * random.below(child >> 1) + (edge & 1);
    yield `${ids[child]}\t${ids[parent]}`;
  }
});

/** Each node hangs from a random earlier one, which puts it about 13 steps below the root. */
export const tree = tsvTable('tree.tsv', EDGE_COLUMNS, function* (scale) {
  const random = new Random(7);
  const edgeCount = scaled(MILLION, scale);
  const ids = random.shuffledIds(edgeCount + 1);
  for (const child of random.shuffledIds(edgeCount)) yield `${ids[child]}\t${ids[random.below(child)]}`;
});

/** Each column with its type, as a peer calls it. */
export function typedColumns({ columns, types = [] }: Table, names: Record<ValueType, string>): [string, string][] {
  return columns.map((name, column) => [name, names[types[column] ?? 'text']]);
}

export function tenthOf(table: Table): Table {
  return {
    ...table,
    file: `tenth-${table.file}`,
    plain: table.plain && tenthOf(table.plain),
    write: (path, scale) => table.write(path, scale / 10),
  };
}

function userTable(file: string, count: number): Table {
  return tsvTable(file, USER_COLUMNS, function* (scale) {
    const random = new Random(1);
    for (const id of random.shuffledIds(scaled(count, scale))) {
      yield `${id}\t${personName(random)}\t${city(random)}\t${birthYear(random)}`;
    }
  });
}

function postTable(file: string, count: number, userCount: number, pickAuthor: AuthorPicker): Table {
  return tsvTable(file, POST_COLUMNS, function* (scale) {
    const random = new Random(2);
    // Drawing from ready titles is several times as fast as composing one for each row.
    const titles = Array.from({ length: 2 ** 16 }, () => title(random));
    const authorCount = scaled(userCount, scale);
    const postCount = scaled(count, scale);
    for (let id = 1; id <= postCount; id++) yield `${pickAuthor(random, authorCount)}\t${id}\t${random.pick(titles)}`;
  });
}

function tsvTable(file: string, columns: string[], rows: Rows): Table {
  return { file, format: 'tsv', columns, hasHeader: false, write: (path, scale) => writeLines(path, rows(scale)) };
}

export function csvTable(file: string, columns: string[], rows: Rows): Table {
  const write: Table['write'] = (path, scale) => writeLines(path, [columns.join(',')], rows(scale));
  return { file, format: 'csv', columns, hasHeader: true, write };
}

function fixedSize(table: Table): Table {
  return { ...table, write: (path) => table.write(path, 1) };
}

export function scaled(count: number, scale: number): number {
  return Math.max(1, Math.round(count * scale));
}

function birthYear(random: Random): number {
  return 1950 + random.below(60);
}
