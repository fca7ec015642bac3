// Files of unusual shapes, which must be read within the least memory that a run can be given.
import { parquetWriteFile } from 'hyparquet-writer';
import { scaled, type Table } from '../data/tables';
import { writeLines } from '../data/write-lines';
import { memoryWithin } from '../targets';
import { MRJOIN, mrjoin } from './mrjoin';
import type { Workload } from './workload';

const MEMORY_MIB = 32;
/** The manual promises that a run peaks within its memory and this much more. */
const PROMISED_MIB = 200;
const NAMES = 1000;

const names: Table = {
  file: 'thousand-names.csv',
  format: 'csv',
  columns: ['id', 'name'],
  hasHeader: true,
  write: (path) =>
    writeLines(
      path,
      ['id,name'],
      Array.from({ length: NAMES }, (_, id) => `${id},name ${id}`),
    ),
};

/** Makes a table of an id and so many columns of numbers that seldom repeat. */
function numbers(file: string, width: number, rows: number, groupRows: number): Table {
  const columns = Array.from({ length: width }, (_, place) => `c${place}`);
  const write: Table['write'] = (path, scale) => {
    const columnData = ['id', ...columns].map((name, place) => ({
      name,
      type: 'INT64' as const,
      encoding: 'PLAIN' as const,
      data: BigInt64Array.from({ length: scaled(rows, scale) }, (_, row) =>
        BigInt(place === 0 ? row % NAMES : Math.imul(row + 7919 * place, 0x9e3779b1)),
      ),
    }));
    parquetWriteFile({ filename: path, columnData, rowGroupSize: groupRows, pageSize: 32 << 20 });
  };
  return { file, format: 'parquet', columns: ['id', ...columns], hasHeader: true, write };
}

const SPARSE_KEYS = 9000;

/** Each row has a key of its own beside its id. */
const sparse: Table = {
  file: 'sparse.jsonl',
  format: 'jsonl',
  columns: ['id'],
  hasHeader: true,
  write(path, scale) {
    const line = (_: unknown, row: number) => JSON.stringify({ id: row % NAMES, [`k${row}`]: row });
    writeLines(path, Array.from({ length: scaled(SPARSE_KEYS, scale) }, line));
  },
};

function withinMemory(id: string, title: string, table: Table): Workload {
  const scan =
    table.format === 'parquet'
      ? `read_parquet('${table.file}')`
      : `read_json('${table.file}', sample_size=-1, field_appearance_threshold=0, map_inference_threshold=-1)`;
  const query = `SELECT l.*, r.id AS id_right, r.name FROM ${scan} l JOIN read_csv('${names.file}') r ON l.id = r.id`;
  const options = ['--on', 'id', '--memory', `${MEMORY_MIB}m`];
  return {
    id,
    title,
    contenders: [mrjoin('join', [table, names], options, { query, format: 'csv', hasHeader: true })],
    targets: [memoryWithin([MRJOIN], MEMORY_MIB + PROMISED_MIB)],
  };
}

export const fileShapeWorkloads = (): Workload[] => [
  withinMemory('many-groups', 'Parquet with 20,000 row groups', numbers('many-groups.parquet', 5, 400_000, 20)),
  withinMemory('many-columns', 'Parquet with 2,000 columns', numbers('many-columns.parquet', 2000, 3500, 3500)),
  withinMemory('one-group', 'Parquet with one huge row group', numbers('one-group.parquet', 7, 4e6, 4e6)),
  withinMemory('many-keys', 'JSON Lines with 9,000 different keys', sparse),
];
