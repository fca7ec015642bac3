// Recognises words that are typical of column names. In a table of nothing but words, such as `name,city` above
// `Ann,Oslo`, only the words themselves tell a header from a row.
import type { ByteText } from '../../base/text.js';

/** The words that a key column's name nearly always ends in, and that a value nearly never does. */
const KEY_WORDS = new Set('id uid uuid key code name'.split(' '));

const COMMON_WORDS = new Set(
  `account address age amount author category child city class color colour comment company count country currency
  customer date department description email employee first from gender group item label language last location
  manager no note nr number order owner parent person phone price product quantity region role score sku source state
  status tag target team text time title to total type url user value year
  brand capital continent format level manufacturer model size speed version weight zone`.split(/\s+/),
);

/** The names that R, Spark and databases give to columns that have none. */
const MADE_UP_NAME = /^(V|_c|col(umn)?[ _]?|field[ _]?)\d+$/;

/**
 * Scores how much a cell reads like a column's name: 2 for a key's name, 1 for another common name, and otherwise 0.
 */
export function nameLikeness(cell: ByteText): number {
  if (cell.length > 40) return 0;
  if (MADE_UP_NAME.test(cell)) return 1;
  const words = cell
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[ _.#-]+/)
    .filter(Boolean);
  const last = words.at(-1) ?? '';
  if (words.length > 3) return 0;
  const stem = /^(.+)(id|code|name)$/.exec(last)?.[1] ?? '';
  if (KEY_WORDS.has(last) || COMMON_WORDS.has(stem)) return 2;
  return words.length > 0 && words.every((word) => COMMON_WORDS.has(word) || COMMON_WORDS.has(word.replace(/s$/, '')))
    ? 1
    : 0;
}
