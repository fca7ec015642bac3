// What the names of two columns say about whether one refers to the other.
import { type ByteText, fromByteText } from '../../base/text.js';

export interface ColumnName {
  /** The whole name in lower case, without signs or a table's initials. It is absent in a table with no header. */
  whole?: string;
  /** The word that marks it as a key, such as `id` in `customer_id`. */
  keyWord?: string;
  /** What comes before that word, such as `customer`. */
  subject: string;
  isMeasure?: boolean;
  /** The words of its table's name, in the singular. */
  table: string[];
}

const KEY_WORD = /^(?:id|key|code|no|nr|num|number|ref|uuid|guid|pk|fk|sk)$/;
/** These endings mark a key even in a name that is written as one word, such as `custkey` or `userid`. */
const KEY_ENDING = /^(.{3,}?)(id|key|code|num)$/;
/** Many unrelated tables have a column with one of these names. */
const COMMON_NAME = /^(?:name|title|label|value|type|status|date|index|row|record|unique|unnamed0|)$/;

/** A name that ends in one of these words is of something that is counted or measured. */
const MEASURE = new Set(
  `age amount cnt cost count day days delay distance duration floor height hour length level minute month percent pct price
  priority qty quantity quarter rating reading score size stars sum total units views week weight width year`.split(
    /\s+/,
  ),
);
/** A name such as `buyer`, `author`, `assignee` or `created_by` is of someone who has a row in another table. */
const ROLE = /[a-z]{3}(?:er|or|ee)$|edby$/;
/** A column with such a name refers to another row, most often of its own table. */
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

/** Abbreviations count, so `cust` is like `customer`. */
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
