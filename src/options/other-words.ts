// The names that coreutils' join, csvkit, xsv, Miller, pandas, Polars and R have for mrjoin's options. When a user
// types one of those names, the error message can then give mrjoin's own.
import { quote } from 'shlex';

/**
 * Maps each mrjoin option to other tools' names for it. Names have no leading dashes, and only single letters keep
 * their case.
 */
const THEIR_WORDS: Record<string, string> = {
  type: 'how kind mode join-type method',
  on: 'key keys k j c f by using key-fields key-column join-on match primary-key id join-columns',
  'left-on': '1 l left-key left-keys by-x key1 lkey',
  'right-on': '2 r right-key right-keys by-y key2 rkey',
  delimiter: 't F s sep separator delim fs ifs field-separator',
  'output-delimiter': 'ofs out-delimiter output-separator',
  'right-prefix': 'suffix suffixes rsuffix lsuffix right-suffix prefix rp lp',
  'right-keep': 'keep multiple unique dedupe drop-duplicates',
  'ignore-case': 'i no-case case-insensitive',
  'match-nulls': 'nulls join-nulls nulls-equal',
  null: 'na na-values na-rep null-value',
  fill: 'e fillna fill-value default',
  select: 'columns cols fields usecols append-fields',
  drop: 'exclude omit',
  where: 'filter query predicate condition subset',
  'left-where': 'left-filter partition-filter prune pushdown',
  'right-where': 'right-filter',
  'group-by': 'groupby group g',
  agg: 'aggregate aggregates summarize summarise stats sum count',
  update: 'upsert merge patch combine-first',
  'infer-types': 'infer infer-schema inferschema infer-dtypes auto-detect detect-types guess-types',
  'prefix-tables': 'prefix-filename add-prefix use-filename',
  'one-to-one': 'one2one 1-to-1 no-replacement without-replacement reconcile',
  'min-match': 'fail-under min-match-rate',
  tree: 'hierarchy recursive connect-by',
  components: 'connected-components connected clusters wcc',
  multiply: 'explode quantity weight',
  report: 'html summary',
  ignore: 'ignore-columns ignore-cols exclude-columns',
  tolerance: 'abs-tol rel-tol atol rtol epsilon',
  within: 'tolerance',
  fuzzy: 'similar approximate like fuzzy-on',
  'min-score': 'threshold similarity min-similarity score-cutoff cutoff',
  top: 'top-n ntop max-matches',
  skip: 'skiprows skip-rows skip-lines',
  sheet: 'sheet-name',
  output: 'out outfile out-file output-file',
  overwrite: 'force',
  threads: 'jobs parallel cores',
  explain: 'dry-run',
};

const TYPE_WORDS: Record<string, string> = {
  inner: 'inner',
  left: 'left left-outer all-x ul',
  right: 'right right-outer all-y ur',
  full: 'full outer full-outer all',
  semi: 'semi left-semi',
  anti: 'anti left-anti',
  cross: 'cross cartesian',
};

const WHOLE_OPTIONS: Record<string, string> = {
  '--no-header': 'no-headers no-header-row headerless',
  '--delimiter tab': 'tabs T',
  '--format csv': 'csv icsv',
  '--format tsv': 'tsv itsv',
  '--format jsonl': 'jsonl ijsonl',
  '--output-format csv': 'ocsv',
  '--output-format tsv': 'otsv',
  '--output-format json': 'json ojson',
  '--output-format jsonl': 'ojsonl',
};

const plainWord = (word: string): string =>
  word.length === 1
    ? word
    : word
        .replace(/(?<=[a-z])(?=[A-Z])|[_. ]/g, '-')
        .toLowerCase()
        .replace(/-join$/, '');

const lookUp = (table: Record<string, string>, word: string): string | undefined =>
  Object.keys(table).find((ours) => table[ours].split(' ').includes(plainWord(word)));

/** Returns mrjoin's name for another tool's option. For example, pandas' `how` gives `type`. */
export const ourOption = (word: string): string | undefined => lookUp(THEIR_WORDS, word);

export interface Spelling {
  /** The option's name, without its leading dashes. */
  option: string;
  value?: string;
  /** A sentence of further advice, which is printed below the suggested option. */
  aside?: string;
}

/**
 * Translates another tool's flag into a mrjoin option. `value` is the next argument, which may or may not be the flag's
 * value.
 */
export function ourSpelling(word: string, value: string | undefined): Spelling | undefined {
  // In coreutils' join, -a adds a file's unmatched lines to the result, and -v prints only the unmatched lines.
  if (word === 'a')
    return {
      option: 'type',
      value: value === '2' ? 'right' : 'left',
      aside: 'To keep the unmatched rows of both tables, give --type full.',
    };
  if (word === 'v')
    return {
      option: 'type',
      value: 'anti',
      aside: 'An anti join gives the rows of the first table that have no partner.',
    };
  const type = lookUp(TYPE_WORDS, word);
  if (type) {
    const aside =
      word === 'left' || word === 'right'
        ? 'If you meant to name a table, give it with no option. The left table comes first.'
        : undefined;
    return { option: 'type', value: type, aside };
  }
  if (word === 'having')
    return {
      option: 'where',
      value,
      aside: '--where can test the columns of --agg. Under --group-by, it tests the rows before they are grouped.',
    };
  if (['order-by', 'orderby', 'sort', 'sort-by'].includes(plainWord(word)))
    return {
      option: 'sorted',
      aside: "That sorts by the join's key, or by the columns of --group-by. mrjoin can't sort by any other column.",
    };
  const whole = lookUp(WHOLE_OPTIONS, word)?.slice(2).split(' ');
  if (whole) return { option: whole[0], value: whole[1] };

  const option = ourOption(word);
  if (option === 'type') return { option, value: (value && lookUp(TYPE_WORDS, value)) ?? 'left' };
  if (option === 'right-keep') return { option, value: value === 'last' ? value : 'first' };
  if (option === 'right-prefix' && word.includes('suffix')) {
    const aside = 'That renames every right column. To add _NAME only to the names that clash, give --as NAME.';
    return { option, aside };
  }
  return option === undefined ? undefined : { option, value };
}

/** Writes the advice for an error message. `placeholder` is what --help calls the option's value, if it takes one. */
export function spellingAdvice({ option, value, aside }: Spelling, placeholder: string | undefined): string {
  const typed = placeholder && (value === undefined ? placeholder.toUpperCase() : quote(value));
  return `In mrjoin, write --${option}${typed ? ` ${typed}` : ''}${aside ? `\n  ${aside}` : ''}`;
}
