// Each option once: the parser and --help both read this. The values are checked by the library.

export type OptionRow = [flags: string, help: string];

/** Options under their heading in --help. */
export type OptionGroups = Record<string, OptionRow[]>;

const LOOSENING: OptionRow[] = [
  ['--trim', 'ignore spaces around a key'],
  ['--ignore-case', 'ignore letter case'],
  ['--numeric', '7, 007 and 7.0 are equal'],
  ['--null <text>', 'the null marker (default NULL; empty in CSV)'],
];

const READING: OptionRow[] = [
  ['--header', 'the tables have headers; a column name implies it'],
  ['--no-header', 'the first rows are data'],
  ['-d, --delimiter <sign>', 'a sign, or tab, comma, semicolon, bar or space'],
  ['--encoding <name>', 'convert from this encoding to UTF-8'],
  ['--skip <n>', 'drop the first lines of each file'],
  ['--comment <text>', 'drop lines that start with this'],
  ['--literal-quotes', 'every quote is a character'],
  ['--csv-quotes', 'in TSV too, a quoted cell may hold tabs and line breaks'],
  ['--escape <style>', 'backslash, as MySQL and Postgres write'],
  ['--max-row-size <size>', 'refuse longer rows (default 64m)'],
];

const WRITING: OptionRow[] = [
  ['-o, --output <path>', 'a file or an hdfs:// folder (default: standard output)'],
  ['--output-format <format>', "csv or tsv (default: by the output's name, or as the left input)"],
  ['--overwrite', 'replace existing outputs, once the new ones are complete'],
  ['--sorted', 'order by key'],
];

const REPORTING: OptionRow[] = [
  ['--report <file>', 'write the report as JSON'],
  ['-q, --quiet', 'no progress and no report on stderr'],
];

const RUNNING: OptionGroups = {
  Plan: [
    ['--strategy <name>', 'auto (default), broadcast, partition or repartition'],
    ['--memory <size>', 'memory for held tables and sorts, such as 512m (default 1g)'],
    ['--threads <n>', 'threads (default: the cores, up to 8)'],
    ['--temp-dir <folder>', 'for spills and sorts (default TMPDIR)'],
    ['--explain', 'print the plan and its commands, and run nothing'],
  ],
  Hadoop: [
    ['--runner <name>', 'local or hadoop (default: hadoop if a path is hdfs://)'],
    ['-D <name=value>', 'a job property; may be repeated'],
    ['--reducers <n>', 'the number of reducers (default: one a gigabyte)'],
    ['--node <path>', "where node is on the cluster's machines"],
    ['--node-archive <archive>', 'a .tar.gz or .zip of Node, to ship with the job'],
  ],
};

const forEachSide = (flags: string, help: string): OptionRow[] =>
  ['left', 'right'].map((side) => [flags.replace('SIDE', side), help.replace('SIDE', side)]);

export const JOIN_OPTIONS: OptionGroups = {
  Join: [
    ['--type <type>', 'inner (default), left, right, full, semi or anti'],
    [
      '--on <columns>',
      'the key: numbers from 1 or names, with commas (default 1); once for all tables, or once for each',
    ],
    ...forEachSide('--SIDE-on <columns>', "the SIDE table's key"),
    ...LOOSENING,
    ['--match-nulls', 'null keys are equal'],
  ],
  Input: [
    ...READING,
    ...forEachSide('--SIDE-header', 'the SIDE table has a header'),
    ...forEachSide('--no-SIDE-header', 'the SIDE table has none'),
    ...forEachSide('--SIDE-delimiter <sign>', '--delimiter for the SIDE table'),
    ...forEachSide('--SIDE-encoding <name>', '--encoding for the SIDE table'),
    ...forEachSide('--SIDE-names <names>', 'the columns of a SIDE table with no header line'),
    ...forEachSide('--SIDE-literal-quotes', '--literal-quotes for the SIDE table'),
    ...forEachSide('--SIDE-csv-quotes', '--csv-quotes for the SIDE table'),
    ...forEachSide('--SIDE-escape <style>', '--escape for the SIDE table'),
    ...forEachSide('--SIDE-skip <n>', '--skip for the SIDE table'),
  ],
  Output: [
    ...WRITING,
    ['--select <columns>', 'such as name,right.city or left.1,right.3'],
    ['--pad', 'one null marker for each missing column'],
    ['--coalesce', 'give the key once, from whichever side has the row'],
  ],
  Checks: [
    ['--validate <shape>', '1:1, 1:m or m:1; fail if a side marked 1 repeats a key'],
    ...forEachSide('--unmatched-SIDE <path>', 'save the SIDE rows that found no partner'),
    ...REPORTING,
  ],
  ...RUNNING,
};

export const SELF_JOIN_OPTIONS: OptionGroups = {
  'Self-join': [
    ['--child <column>', 'a number from 1, or a name (default 1)'],
    ['--parent <column>', 'a number from 1, or a name (default 2)'],
    ['--via', 'add the parent as a last column'],
    ['--distinct', 'give each pair once'],
    ['--depth <n>', 'the ancestors exactly n steps up, each pair once'],
    ['--closure', 'every ancestor once, with the fewest steps to it'],
    ...LOOSENING,
  ],
  Input: READING,
  Output: [...WRITING, ...REPORTING],
  ...RUNNING,
};
