// What the sweep times. A test holds this list to the tables of options, commands, formats, codecs and functions.
import type { OptionName } from '../../../src/options/forms';
import { type Entry, type Facts, JOINED, mrjoin, option, PLAIN_TABLES, reading, shell } from './entry';
import { FUNCTIONS } from './functions';
import * as why from './reasons';
import { CUSTOMERS, MATCHED } from './rows';

const ON_A_CLUSTER = 'It needs a cluster, and `npm run bench:hadoop` times the jobs that run there.';

/** The options that have no entry, and why. */
export const UNTIMED: Partial<Record<OptionName, string>> = {
  runner: ON_A_CLUSTER,
  properties: ON_A_CLUSTER,
  reducers: ON_A_CLUSTER,
  node: ON_A_CLUSTER,
  'node-archive': ON_A_CLUSTER,
  job: 'Only the driver passes it, to its tasks on a cluster.',
  explain: 'It runs no join.',
  help: 'It runs no join.',
};

/** Makes an entry in which the orders are the right table, so that a right key has about nine rows. */
const reversed = (options: string, facts: Facts): Entry =>
  mrjoin(`join customers.csv orders.csv --on customer ${options}`, facts, `${options} (orders on the right)`);
const byValue = (kind: string, options: string, facts?: Facts): Entry =>
  mrjoin(`join orders-by-${kind}.csv customers-by-${kind}.csv ${options}`, facts, options);
const selfJoin = (options: string, facts: Facts): Entry =>
  mrjoin(`self-join edges.csv --header ${options}`.trim(), facts);
const diff = (options: string, facts: Facts): Entry =>
  mrjoin(`diff orders.csv new-orders.csv ${options}`.trim(), facts);

const JOINS = [
  option('--type inner'),
  option('--type left', { rows: 1 }),
  option('--type right', { rows: MATCHED }),
  option('--type full', { rows: 1 }),
  option('--type semi'),
  option('--type anti', { rows: 1 - MATCHED }),
  reversed('--type left', { rows: MATCHED }),
  reversed('--type semi', { rows: CUSTOMERS }),
  mrjoin('join orders.csv currencies.csv --type cross --header', { rows: 1 }),
  option('--on customer,account=number'),
  option("--on 'lower(customer)'"),
  mrjoin(`join ${PLAIN_TABLES} customers.csv --on customer`),
  option('--on customer --with customers.csv --as again --on account=number'),
  option('--right-keep first'),
  reversed('--right-keep last', { rows: CUSTOMERS }),
  reversed('--right-keep max:placed', { rows: CUSTOMERS }),
  reversed('--right-keep min:amount,id', { rows: CUSTOMERS }),
  option('--one-to-one', { rows: CUSTOMERS }),
  option('--update', { rows: 1 }),
  mrjoin('join orders.csv new-orders.csv --on id --update', { rows: 1, ...why.largeUpdate }),
  reading('null-keys.csv --type left', { rows: 1 }),
  reading('null-keys.csv --match-nulls', { rows: MATCHED / 2 }),
  reading('one-hot-key.csv --strategy partition', { rows: MATCHED / 2, ...why.onDisk() }),
];

const FILTERS_AND_SUMS = [
  option("--where 'amount > 250 or city < item'", { rows: MATCHED }),
  option("--left-where 'amount > 250'", { rows: MATCHED / 2 }),
  option("--right-where 'number % 2 = 0'", { rows: MATCHED / 2 }),
  reversed("--agg 'count(*) as n, sum(amount) as total'", { rows: CUSTOMERS }),
  reversed("--agg 'avg(amount) as mean'", { rows: CUSTOMERS }),
  reversed("--agg 'min(amount) as least, max(placed) as latest'", {
    rows: CUSTOMERS,
    ...why.aggregates('min(amount::DOUBLE), max(placed::TIMESTAMP)'),
  }),
  reversed("--agg 'first(item) as oldest, last(item) as newest'", {
    rows: CUSTOMERS,
    ...why.aggregates('arg_min(item, id::BIGINT), arg_max(item, id::BIGINT)'),
  }),
  reversed("--agg 'count(distinct item) as items'", { rows: CUSTOMERS, ...why.aggregates('count(DISTINCT item)') }),
  reversed("--agg 'string_agg(item) as items'", {
    rows: CUSTOMERS,
    ...why.aggregates('string_agg(item ORDER BY id::BIGINT)'),
  }),
  reversed("--between number=account,account --agg 'count(*) as n'", {
    rows: CUSTOMERS,
    ...why.grouped(
      `SELECT l.*, count(*) FROM ${JOINED} AND number::BIGINT BETWEEN account::BIGINT AND account::BIGINT GROUP BY ALL`,
    ),
  }),
  option("--group-by number --select 'number, count(*) as n, sum(amount) as total'", { rows: CUSTOMERS }),
  option(
    "--group-by id --select 'id, sum(amount) as total'",
    why.grouped(`SELECT id, sum(amount::DECIMAL(9, 2)) FROM ${JOINED} GROUP BY id`),
  ),
];

const SEARCHED_AS_OF = why.searched(`FROM ${why.asOf()}`);

const ORDERED = [
  option('--as-of placed=since --direction backward', SEARCHED_AS_OF),
  option(
    '--as-of placed=until --direction forward --strict',
    why.searched(`FROM ${why.asOf('placed::TIMESTAMP < until::TIMESTAMP')}`),
  ),
  option('--as-of placed=since --direction nearest --within 400d', SEARCHED_AS_OF),
  option('--as-of placed=since --one-to-one', {
    rows: CUSTOMERS,
    ...why.searched(`FROM ${why.asOf()} QUALIFY row_number() OVER (PARTITION BY number ORDER BY placed) = 1`),
  }),
  option('--as-of placed=since --strategy partition', why.onDisk(why.asOf())),
  option('--as-of placed=since --sorted', why.sortedAfter(`FROM ${why.asOf()} ORDER BY l.customer, placed::TIMESTAMP`)),
  option('--as-of placed=since --type full --unmatched-left lost.csv', {
    rows: 1,
    ...why.searched(`FROM ${why.asOf(undefined, 'FULL')}`),
  }),
  option('--as-of item=name --compare text', { rows: MATCHED, ...why.searched(`FROM ${why.asOf('item >= name')}`) }),
  option('--between placed=since,until', why.inRange),
  option('--between placed=since,until --right-keep max:since', why.inRange),
  option('--overlaps placed,placed=since,until', why.inRange),
  mrjoin(`join ${PLAIN_TABLES} --between account=number,last --half-open`),
  byValue('address', '--between customer=customer,customer --compare address'),
  mrjoin(`join ${PLAIN_TABLES} --fuzzy customer --min-score 0.99`, { size: 1 / 8, rows: MATCHED, ...why.fuzzyKeys }),
  option('--fuzzy item=name --min-score 0.01 --top 2 --type left', { size: 1 / 8, rows: 1, ...why.fuzzyWithinKeys }),
];

const KEYS = [
  option('--trim'),
  option('--ignore-case'),
  option('--ignore-accents'),
  option('--ignore-punctuation'),
  reading('messy-keys.csv --trim --ignore-case --ignore-accents --ignore-punctuation', { rows: MATCHED }),
  option('--numeric'),
  option('--on account=number --numeric'),
  option('--on account=number --compare number --sorted'),
  byValue('time', '--on customer --compare time'),
  byValue('dayFirst', "--on customer --time-format '%d/%m/%Y %H:%M:%S'"),
  mrjoin(
    'join orders-by-time.csv customers-by-zonedTime.csv --on customer --compare time --time-zone Asia/Tokyo --type left',
    { rows: 1 },
    '--time-zone Asia/Tokyo',
  ),
  byValue('duration', '--on customer --compare duration'),
  option('--null NA --type left', { rows: 1 }),
];

const INPUTS = [
  option('--format csv --header --max-row-size 1m'),
  option('--on 1 --left-skip 1 --no-left-header --right-header'),
  mrjoin('join orders.csv bare-customers.tsv --on customer --right-names customer,a,b,c,d,e,f'),
  option("--comment '#'"),
  reading('orders.tsv --left-format tsv'),
  reading('orders.tsv --left-literal-quotes'),
  reading('quoted.tsv --csv-quotes'),
  reading('mysql.tsv --left-escape backslash'),
  reading('spark.csv --escape spark'),
  reading('backslashes.csv'),
  reading('backslashes.csv --escape none'),
  reading('semicolons.csv --left-delimiter semicolon'),
  reading('spaces.txt --left-delimiter space'),
  ...['crlf', 'all-quoted', 'inner-quotes', 'stray-quotes', 'ragged', 'utf-16'].map((name) => reading(`${name}.csv`)),
  reading('line-breaks.csv', { rows: 1.1 * MATCHED }),
  reading('gb18030.csv --left-encoding gb18030', why.fromGb18030),
  mrjoin(
    'join latin1-orders.csv latin1-customers.csv --on customer --encoding windows-1252',
    {},
    '--encoding windows-1252',
  ),
  mrjoin('join bare-orders.tsv bare-customers.tsv -o out.tsv'),
  mrjoin('join bare-orders.tsv bare-customers.tsv --type left --pad -o out.tsv', { rows: 1 }),
  reading('by-month --partitions'),
  reading('small-files', why.manyFiles),
  reading('uneven-parts --union-by-name'),
  shell('cat orders.csv | mrjoin join - customers.csv --on customer --format csv | cat'),
];

const FORMATS = [
  reading('orders.parquet --left-format parquet', why.parsed),
  reading('orders.jsonl --left-format jsonl', why.parsed),
  reading('orders.json --left-format json', why.parsed),
  reading('orders.avro --left-format avro', why.fromAvro),
  reading('orders.xlsx --left-format xlsx --left-sheet Sheet1', { size: 1 / 8, ...why.fromWorkbook }),
  ...['gz', 'deflate', 'zst', 'snappy', 'lz4'].map((codec) => reading(`orders.csv.${codec}`)),
  reading('orders.csv.bz2', { size: 1 / 8, ...why.fromBzip2 }),
  reading('orders.zip'),
  mrjoin('join orders.parquet customers.parquet --on customer -o out.parquet', why.parsed),
  ...['csv', 'tsv', 'jsonl', 'json', 'parquet'].map((format) =>
    option(`--output-format ${format} -o out.${format}`, why.parsed),
  ),
  option('--output-format xlsx -o out.xlsx', { size: 1 / 8, ...why.toWorkbook }),
  option('--infer-types -o out.parquet', why.typesInferred),
  option('--infer-types -o out.jsonl', why.typesInferred),
  option('-o out.csv.gz', why.compressed),
  option('-o out.csv.zst', why.compressed),
];

const OUTPUTS = [
  option("--output-delimiter ';' --bom --overwrite"),
  option('--output-escape backslash -o out.tsv'),
  option('--output-escape quotes -o out.tsv'),
  option('--sorted'),
  option('--select name,amount,city,id'),
  option('--drop account,last'),
  option('--right-prefix customer_'),
  option('--prefix-tables'),
  option('--type full --coalesce', { rows: 1 }),
  option('--type full --fill none --indicator side', { rows: 1 }),
];

const CHECKS_AND_PLANS = [
  option('--validate m:1'),
  option('--validate m:m'),
  reversed('--validate 1:m', {}),
  mrjoin('join orders.csv customers.csv --on id=number --validate 1:1', { rows: CUSTOMERS }, '--validate 1:1'),
  option('--min-match 90%'),
  option('--unmatched-left lost.csv --unmatched-right idle.csv'),
  ...['json', 'html', 'xlsx'].map((ending) => option(`--report report.${ending}`)),
  option('--quiet'),
  option('--strategy auto'),
  option('--strategy broadcast'),
  option('--strategy partition', why.onDisk()),
  option('--strategy repartition', why.onDisk()),
  option('--memory 16m --temp-dir tmp', why.onDisk()),
  option('--threads 1'),
];

const OTHER_COMMANDS = [
  diff('--on id', { rows: 0.02 }),
  diff('--on id --rows --ignore item', { rows: 0.02 }),
  diff('--on id --tolerance amount=0.001 --sorted', { rows: 0.02 }),
  diff('--on id --ignore-case --numeric', { rows: 0.02 }),
  diff('--header', { rows: 0.04 }),
  mrjoin('diff orders.csv orders.parquet --on id --exit-code', { rows: 0, ...why.compared }),
  mrjoin(`suggest ${PLAIN_TABLES}`, { rows: 0, ...why.allColumnsCounted }),
  selfJoin('--child child --parent parent', { rows: 1 }),
  selfJoin('--via', { rows: 1 }),
  selfJoin('--distinct', { rows: 1 }),
  selfJoin('--sorted', { rows: 1 }),
  selfJoin('--depth 2', { rows: 1 }),
  selfJoin('--closure', { rows: 2.9 }),
  selfJoin('--closure --multiply quantity', { rows: 2.9, ...why.climbed }),
  selfJoin('--components', { rows: 1 }),
  selfJoin('--tree --label child', { rows: 1, ...why.descended() }),
  selfJoin("--tree --agg 'sum(quantity) as total'", { rows: 1, ...why.descended('sum(quantity::BIGINT)') }),
];

const SIDES = '--left bare-orders.tsv --right bare-customers.tsv';
const PIPES = [
  shell(`mrjoin-map ${SIDES} | sort | mrjoin-reduce`, why.sortedInPipe()),
  shell(`mrjoin-map ${SIDES} --ignore-case | sort | mrjoin-reduce --type left --select left.2,right.6`, {
    rows: 1,
    ...why.sortedInPipe('-i -a 1 -o 1.2,2.6', '-f'),
  }),
  shell('mrjoin-map --side left < bare-orders.tsv', { rows: 1 }),
  shell('mrjoin-map --side right --on 3 --numeric < bare-orders.tsv', { rows: 1 }),
  shell('mrjoin-map --left-width 7 --right-width 2 < bare-edges.tsv', { rows: 1 }),
  shell('mrjoin-map --self-join < bare-edges.tsv', { rows: 2 }),
];

export const ENTRIES: Entry[] = [
  JOINS,
  FILTERS_AND_SUMS,
  FUNCTIONS,
  ORDERED,
  KEYS,
  INPUTS,
  FORMATS,
  OUTPUTS,
  CHECKS_AND_PLANS,
  OTHER_COMMANDS,
  PIPES,
].flat();
