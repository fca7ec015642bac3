// Judges from the names of two columns whether one of them refers to the other, as `customer_id` does to the `id` of
// `customers`.
import { type ByteText, fromByteText } from '../../base/text.js';

export interface ColumnName {
  /**
   * The column's name in lower case, without spaces, punctuation or a short prefix such as the `o_` of `o_custkey`. It
   * is absent in a table with no header.
   */
  whole?: string;
  /** The word in the name that marks the column as a key, such as `id` in `customer_id`. */
  keyWord?: string;
  /** The name without its key word, such as `customer` in `customer_id`. */
  subject: string;
  isMeasure?: boolean;
  /** The words in the name of the column's table, in the singular. */
  table: string[];
}

const KEY_WORD = /^(?:id|key|code|no|nr|num|number|ref|uuid|guid|pk|fk|sk)$/;
/** These endings mark a key even in a name that is written as one word, such as `custkey` or `userid`. */
const KEY_ENDING = /^(.{3,}?)(id|key|code|num)$/;
/** Column names that many unrelated tables have, so that sharing one says little about a key. */
const COMMON_NAME = /^(?:name|title|label|value|type|status|date|index|row|record|unique|unnamed0|)$/;

/** The last words of column names that hold a count or a measurement, which is seldom a key. */
const MEASURE = new Set(
  `age amount cnt cost count day days delay distance duration floor height hour length level minute month percent pct price
  priority qty quantity quarter rating reading score size stars sum total units views week weight width year`.split(
    /\s+/,
  ),
);
/**
 * Matches names such as `buyer`, `author`, `assignee` or `created_by`, which usually refer to a person in another
 * table.
 */
const ROLE = /[a-z]{3}(?:er|or|ee)$|edby$/;
/** Matches names such as `parent` or `manager`, which refer to another row, most often in the same table. */
const SUPERIOR = /parent|manager|boss|supervisor|reportsto/;

const singular = (word: string): string => word.replace(/ies$/, 'y').replace(/(?<=..[^s])s$/, '');

function wordsOf(name: string): string[] {
  const parted = name.replace(/([a-z\d])([A-Z])/g, '$1 $2').toLowerCase();
  return parted.split(/[^a-z\d\x80-\uffff]+/).filter(Boolean);
}

export function columnName(name: ByteText | undefined, index: number, tableName = ''): ColumnName {
  const table = wordsOf(tableName).map(singular);
  // Without a header, only the first column may be taken for the table's own key.
  if (name === undefined) return { subject: '', table: index === 0 ? table : [] };
  const all = wordsOf(fromByteText(name));
  // Some schemas start every column with its table's initials, as in `o_custkey` and `ps_partkey`.
  const words = all.length > 1 && all[0].length <= 2 && !KEY_WORD.test(all[0]) ? all.slice(1) : all;
  const whole = words.join('');
  const marked = words.findLast((word) => KEY_WORD.test(word));
  if (marked) return { whole, keyWord: marked, subject: words.filter((word) => word !== marked).join(''), table };
  const [, subject = whole, keyWord] = KEY_ENDING.exec(whole) ?? [];
  return { whole, keyWord, subject, table, isMeasure: MEASURE.has(words.at(-1) ?? '') };
}

/**
 * `same` names mean one thing, as `customer_id` does beside `customer_id` or beside the `id` of `customers`. A `common`
 * name is equal but says little, as `id` does. A `reference` is a key's name that could point anywhere, as `seller_id`
 * could. A `measure` such as `qty` refers to nothing of another name. `different` names show no link, and without
 * headers the relation is `unknown`.
 */
export type Relation = 'same' | 'common' | 'reference' | 'unknown' | 'different' | 'measure';

/** Tells whether one word starts or ends with the other, so that `cust` is like `customer`. */
const isLike = (a: string, b: string): boolean =>
  Math.min(a.length, b.length) >= 3 && (a.startsWith(b) || b.startsWith(a) || a.endsWith(b) || b.endsWith(a));

/** Says how a column's name relates to that of the column in which its values are looked up. */
export function relationOf(from: ColumnName, to: ColumnName): Relation {
  if (from.whole === undefined) return 'unknown';
  if (from.whole === to.whole) return from.subject === '' || COMMON_NAME.test(from.whole) ? 'common' : 'same';
  const isTablesOwn = COMMON_NAME.test(to.subject);
  const subjects = isTablesOwn ? to.table : to.keyWord || from.keyWord ? [to.subject] : [];
  const subject = singular(from.subject);
  if (subjects.some((other) => isLike(subject, singular(other)))) return 'same';
  if (from.isMeasure && !to.isMeasure) return 'measure';
  if (to.whole === undefined) return 'unknown';
  if (to.keyWord && ROLE.test(from.whole) && !from.keyWord) return 'reference';
  if (to.isMeasure && from.keyWord) return 'measure';
  if (SUPERIOR.test(from.subject) && to.keyWord) return from.table.join() === to.table.join() ? 'same' : 'reference';
  if (from.keyWord && from.subject === '' && from.table.some((word) => isLike(word, to.subject))) return 'same';
  return from.keyWord && to.keyWord && from.subject !== '' && isTablesOwn ? 'reference' : 'different';
}
