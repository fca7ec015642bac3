// Why some entries may cost more than twice the plain join. Each reason comes with a peer that does the same work.
import { FASTEXCEL, JETXL, timedWithPolars } from '../peers/excel';
import { POLARS } from '../peers/polars';
import { timedPython } from '../peers/python';
import { bestByTfIdf, TF_IDF } from '../peers/tf-idf';
import { THREADS } from '../workloads/join-job';
import { type Peer, pipeline } from '../workloads/workload';
import { type Facts, JOINED } from './entry';

const inSql = (reason: string, sql: string): Facts => ({ reason, peer: { sql } });
const inBash = (reason: string, name: string, script: string): Facts => ({
  reason,
  peer: { name, argv: pipeline(script) },
});

const withCustomers = (orders: string): string =>
  `${orders}.join(pl.read_csv('customers.csv', infer_schema=False), on='customer')`;

export const largeUpdate = inSql(
  'Both tables are large, and their cells are compared.',
  'SELECT id, coalesce(r.item, l.item), coalesce(r.amount, l.amount), r.customer, r.account, r.placed FROM l LEFT JOIN r USING (id)',
);

export const onDisk = (join = JOINED): Facts =>
  inSql(
    "Every row goes through a temporary file, and is sorted back into the left table's order.",
    `FROM ${join} ORDER BY id::BIGINT`,
  );

/** The aggregates are those of each customer's orders, which are the right table. */
export const aggregates = (sql: string): Facts =>
  inSql(
    "Each key's state holds cells, which are compared or collected.",
    `FROM l JOIN (SELECT customer, ${sql} FROM r GROUP BY customer) USING (customer)`,
  );

export const grouped = (sql: string): Facts => inSql('The rows are grouped after they are joined.', sql);

export const asOf = (condition = 'placed::TIMESTAMP >= since::TIMESTAMP', type = ''): string =>
  `l ASOF ${type} JOIN r ON l.customer = r.customer AND ${condition}`;

export const searched = (sql: string): Facts => inSql('Each row has a value to read, and to search for.', sql);
export const sortedAfter = (sql: string): Facts => inSql('The result is sorted after the join.', sql);
export const inRange = searched(`FROM ${JOINED} AND placed::TIMESTAMP BETWEEN since::TIMESTAMP AND until::TIMESTAMP`);

export const fuzzyKeys: Facts = {
  reason: 'Each text is compared with many others.',
  peer: {
    name: TF_IDF.name,
    ...bestByTfIdf(['orders.csv', 'customer'], ['customers.csv', 'customer'], 0.99, [
      "left.join(partners.rename('row'), how='inner').join(right, on='row', rsuffix='_right').to_csv('out.csv')",
    ]),
  },
};

export const fuzzyWithinKeys = inSql(
  'Each pair of texts is scored.',
  'SELECT *, jaro_winkler_similarity(item, name) FROM l LEFT JOIN r USING (customer)',
);

export const parsed = inSql('Each cell is decoded or encoded by itself.', `FROM ${JOINED}`);
export const compressed = inSql('Compressing takes longer than joining.', `FROM ${JOINED}`);
export const typesInferred = inSql(
  'Each cell is read as a value, and encoded.',
  "FROM 'orders.csv' l JOIN 'customers.csv' r ON l.customer = r.customer",
);
export const manyFiles: Facts = {
  reason: 'Each file has to be opened, and its header read.',
  peer: { sql: "FROM read_csv('small-files/*.csv', all_varchar=true) JOIN 'customers.csv' USING (customer)" },
};
export const fromAvro: Facts = {
  reason: 'Each block is inflated, and each cell decoded.',
  peer: {
    name: POLARS.name,
    ...timedPython(['import polars as pl'], [`${withCustomers("pl.read_avro('orders.avro')")}.write_csv('out.csv')`]),
  },
};

const inExcel = ({ name }: Peer, modules: string, work: string): Facts => ({
  reason: 'A workbook is zipped XML.',
  peer: { name, ...timedWithPolars(THREADS, modules, [work]) },
});
export const fromWorkbook = inExcel(
  FASTEXCEL,
  'fastexcel',
  `${withCustomers("pl.read_excel('orders.xlsx')")}.write_csv('out.csv')`,
);
export const toWorkbook = inExcel(
  JETXL,
  'pyarrow, jetxl',
  `jetxl.write_sheet_arrow(${withCustomers("pl.read_csv('orders.csv', infer_schema=False)")}.rechunk().to_arrow(), 'out.xlsx')`,
);

const JOIN_FROM_PIPE = `duckdb -c "COPY (FROM read_csv('/dev/stdin', all_varchar=true) JOIN 'customers.csv' USING (customer)) TO 'out.csv'"`;
export const fromBzip2 = inBash(
  'bzip2 is slow to decompress.',
  'bzip2 and DuckDB',
  `bzip2 -dc orders.csv.bz2 | ${JOIN_FROM_PIPE}`,
);
export const fromGb18030 = inBash(
  'Each character is converted.',
  'iconv and DuckDB',
  `iconv -f gb18030 -t utf-8 gb18030.csv | ${JOIN_FROM_PIPE}`,
);

export const allColumnsCounted = inSql(
  'It counts the values of every column in a sample, which takes as long for a table of any size.',
  'FROM (SELECT count(DISTINCT COLUMNS(*)) FROM l), (SELECT count(DISTINCT COLUMNS(*)) FROM r)',
);

export const compared = inSql(
  'Both tables are large, and their cells are compared.',
  "FROM 'orders.csv' l FULL JOIN r USING (id) WHERE l IS DISTINCT FROM r",
);

const recursive = (start: string, step: string, result = 'FROM walk'): Facts =>
  inSql(
    'Every row is held, and the hierarchy is walked level by level.',
    `WITH RECURSIVE edges AS MATERIALIZED (FROM l), walk AS (${start} UNION ALL ${step}) ${result}`,
  );

export const climbed = recursive(
  'SELECT child, parent AS ancestor, quantity::BIGINT AS total FROM edges WHERE parent IS NOT NULL',
  'SELECT w.child, e.parent, total * quantity::BIGINT FROM walk w JOIN edges e ON ancestor = e.child WHERE e.parent IS NOT NULL',
  'SELECT child, ancestor, sum(total) FROM walk GROUP BY ALL',
);

/** The peer walks down for roots, depths and paths, and up for the descendants and any further aggregates. */
export const descended = (aggregates = ''): Facts =>
  recursive(
    'SELECT *, child AS root, 0 AS depth, child AS path FROM edges WHERE parent IS NULL',
    "SELECT e.*, root, depth + 1, path || '/' || e.child FROM walk w JOIN edges e ON e.parent = w.child",
    `, above AS (
      SELECT child, quantity FROM edges
      UNION ALL SELECT parent, a.quantity FROM above a JOIN edges USING (child) WHERE parent IS NOT NULL
    ) FROM walk JOIN (SELECT child, count(*) - 1 AS descendants, ${aggregates} FROM above GROUP BY child) USING (child)`,
  );

export const sortedInPipe = (options = '', sortOptions = ''): Facts =>
  inBash(
    "The system's sort takes most of the time.",
    'sort + join',
    `join -t $'\\t' ${options} <(sort ${sortOptions} bare-orders.tsv) <(sort ${sortOptions} bare-customers.tsv) > out.tsv`,
  );
