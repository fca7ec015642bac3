// The entry point of mrjoin-reduce. With --job it runs a task for the driver, and otherwise it works out its job from
// its options and the first line of its input.

import { usageError } from '../../base/errors.js';
import { DEFAULT_MAX_ROW_BYTES } from '../../base/tuning.js';
import type { Block } from '../../formats/blocks.js';
import { lineCutter } from '../../formats/inner/format.js';
import { ROUTE_TAGS } from '../../operators/graph/route-rows.js';
import type { Job, JobTable } from '../../operators/job.js';
import { checkViaAlone, parseNullMarker } from '../../options/values.js';
import { type ColumnRef, parseColumns } from '../../rules/columns.js';
import { givesLeftAlone, type JoinType, parseJoinType } from '../../rules/join-types.js';
import { DEFAULT_NULL } from '../../rules/keys.js';
import { type Layout, planColumns, selectsByName, wholeRows, widthOfEmptyTable } from '../../rules/layout.js';
import { type ByteReader, readStream } from '../../storage/byte-reader.js';
import { inputName, isOnlyReducer, property } from '../hadoop-env.js';
import { checkShuffleSettings } from '../job-checks.js';
import { fail, jobInPipe, keyColumns, parseWidths, TSV } from '../main.js';
import { runBare } from '../run-bare.js';
import { splitBlocks } from '../split-blocks.js';
import { decodeSpec, type TaskSpec } from '../task-spec.js';
import { FAILURE_TAG } from '../wire.js';
import { distinctReducer } from './distinct.js';
import { LineReducer } from './line-reducer.js';
import { parseReduceOptions, type ReduceOptions } from './options.js';
import { checkColumns, checkKeyHasColumns, measureColumns, type TableColumns } from './table-columns.js';
import { foreignError } from './wire-reader.js';

/**
 * Returns the length of the longest line that a mapper can write: a row, and a key of up to four digits for each of the
 * row's bytes.
 */
const longestLine = (maxRowBytes: number): number => 5 * maxRowBytes + 1024;

export async function reducerMain(args: string[]): Promise<void> {
  let spec: TaskSpec | undefined;
  try {
    const options = parseReduceOptions(args);
    if (options.job === undefined) {
      checkShuffleSettings();
      return await runByHand(options, readStream(inputName(), process.stdin));
    }
    spec = decodeSpec(options.job);
    await (await import('./reduce-for-driver.js')).reduceForDriver(spec);
  } catch (thrown) {
    await fail('mrjoin-reduce', thrown, spec);
  }
}

const JOIN_OPTIONS = ['type', 'pad', 'coalesce', 'select'] as const;
const SELF_JOIN_OPTIONS = ['via', 'distinct'] as const;

async function runByHand(options: ReduceOptions, reader: ByteReader): Promise<void> {
  const type = parseJoinType(options.type ?? property('joinType') ?? 'inner');
  const marker = parseNullMarker(options.null ?? DEFAULT_NULL);
  const common = jobInPipe(options);
  const table: JobTable = { format: TSV, key: [], nullMarker: marker, fields: [] };
  checkViaAlone(options);
  // --select is parsed now, so that a bad list of columns is refused even if the input is empty.
  selectedColumns(options);

  const tag = await firstTag(reader);
  if (tag === undefined) return;
  const selfJoin = ROUTE_TAGS.includes(tag);
  const misplaced = [...(selfJoin ? JOIN_OPTIONS : SELF_JOIN_OPTIONS)].find((name) => options[name] !== undefined);
  if (misplaced && tag !== FAILURE_TAG && !(misplaced === 'type' && type === 'inner')) {
    throw usageError(
      `--${misplaced} does not apply: the mapper ran ${selfJoin ? 'with' : 'without'} --self-join`,
      'Leave it out.',
    );
  }
  const input = splitBlocks(
    reader,
    lineCutter(reader.name, longestLine(common.maxRowBytes)),
    longestLine(common.maxRowBytes),
  );

  if (selfJoin) {
    if (options.distinct && !isOnlyReducer()) {
      throw usageError(
        '--distinct needs to see every pair, and there are several reducers',
        'Use one reducer, or mrjoin self-join.',
      );
    }
    const job: Job = {
      ...common,
      kind: 'self-join',
      ancestry: { goal: 'grandparents', via: Boolean(options.via) },
      tables: [table],
    };
    const reducer = options.distinct ? distinctReducer(job) : new LineReducer(job);
    return runBare(reducer, input, reducer.tally);
  }
  const { layout, blocks } = await layoutByHand(options, type, marker, input);
  const reducer = new LineReducer({ ...common, kind: 'join', type, layout, tables: [table, table] });
  return runBare(reducer, blocks, reducer.tally);
}

/**
 * Returns the tag of the input's first line, or undefined if the input is empty. Text that plainly is not a mapper's
 * output is refused before a whole line of it is in memory.
 */
async function firstTag(reader: ByteReader): Promise<string | undefined> {
  for (let size = 1 << 12; ; size *= 4) {
    const start = (await reader.peek(size)).toString('latin1');
    if (start === '') return undefined;
    const tag = /^\d+\t([\w.]+)\t/.exec(start)?.[1];
    if (tag) return tag;
    if (start.length < size || size > DEFAULT_MAX_ROW_BYTES / 2 || !/^\d+(\t[\w.]*)?$/.test(start)) {
      throw foreignError(1, start.slice(0, 200).split('\n')[0]);
    }
  }
}

function selectedColumns({ select }: ReduceOptions): ColumnRef[] | undefined {
  const columns = select === undefined ? undefined : parseColumns(select, '--select');
  if (!selectsByName(columns)) return columns;
  throw usageError(
    '--select names a column, but no header is read here',
    'Give numbers, as in left.2,right.3, or use the mrjoin command.',
  );
}

async function layoutByHand(options: ReduceOptions, type: JoinType, marker: string, input: AsyncIterable<Block>) {
  const { pad, coalesce } = options;
  const select = selectedColumns(options);
  const sides = givesLeftAlone(type) ? 1 : 2;
  const layout: Layout = { pieces: wholeRows(sides, marker), delimiter: '\t', fieldCounts: Array(sides).fill(1) };
  if (!pad && !coalesce && !select) return { layout, blocks: input };

  const { tableColumns, blocks } = await tableColumnsOf(options, input);
  if (coalesce) for (const { key } of tableColumns) checkKeyHasColumns(key);
  const tables = tableColumns.slice(0, sides).map(({ width, key }, table) => {
    const ownKey = key ?? (tableColumns[1 - table].key ?? [0]).map((_, part) => part);
    return { key: ownKey, width: width || widthOfEmptyTable(table, ownKey, { select, coalesce }) };
  });
  const pieces = planColumns(tables, { select, coalesce }).columns.map((cells) => ({
    sources: cells.map(({ table, column }) => ({ table, field: column })),
    filler: marker,
  }));
  const sources = pieces.flatMap((piece) => piece.sources);
  const fieldCounts = tables.map((_, table) =>
    sources.reduce((most, own) => (own.table === table ? Math.max(most, own.field + 1) : most), 1),
  );
  return { layout: { ...layout, pieces, fieldCounts, fieldsAreCells: true }, blocks };
}

async function tableColumnsOf(
  options: ReduceOptions,
  input: AsyncIterable<Block>,
): Promise<{ tableColumns: TableColumns[]; blocks: AsyncIterable<Block> }> {
  const keys = keyColumns(options);
  if ((options['left-width'] ?? options['right-width']) !== undefined) {
    const tableColumns = parseWidths(options).map((width, side) => ({
      width,
      key: options.coalesce ? keys[side] : undefined,
    }));
    return { tableColumns, blocks: checkColumns(input, tableColumns) };
  }
  if (isOnlyReducer()) {
    const { tableColumns, blocks } = await measureColumns(input);
    const given = [options['left-on'], options['right-on']].map((own, side) =>
      (own ?? options.on) ? keys[side] : undefined,
    );
    return { tableColumns: tableColumns.map(({ width, key }, side) => ({ width, key: key ?? given[side] })), blocks };
  }
  throw usageError(
    "one of several reducers cannot know the tables' widths",
    'Give it --left-width N --right-width M, or use the mrjoin command.',
  );
}
