import { avroPosts } from '../data/avro';
import { compressed, events, sheet } from '../data/formats';
import { csvPosts, csvUsers, type Table } from '../data/tables';
import { polars, scan } from '../peers/polars';
import { fasterThanEveryPeer, timeAgainst } from '../targets';
import { tenTimes } from './driver';
import { type JoinJob, joinedRows, joinJob } from './join-job';
import { againstEveryPeer, MRJOIN, mrjoinJoin } from './mrjoin';
import type { Workload } from './workload';

const AHEAD = { must: 1.5, aim: 2 };

const lookup = (table: Table): JoinJob => ({ ...joinJob(table, csvUsers), buildSide: 'right' });

const JSON_LINES = lookup(events);

const postsIn = (ending: 'gz' | 'zst'): JoinJob => joinJob(csvUsers, compressed(csvPosts, ending));

/** DuckDB reads Avro only with an extension that has to be downloaded. */
function avro(): Workload {
  const job = joinJob(avroPosts, csvUsers);
  const work = [
    `users = ${scan(csvUsers)}.with_columns(pl.col('id').cast(pl.Int64))`,
    `result = pl.read_avro('${avroPosts.file}').lazy().join(users, left_on='user_id', right_on='id', coalesce=False, build_side='force_right')`,
  ];
  return {
    id: 'avro',
    title: 'Avro with a CSV lookup',
    contenders: [mrjoinJoin(job), polars(work, joinedRows(job), [avroPosts, csvUsers], job.memoryMib)],
    targets: [fasterThanEveryPeer(MRJOIN, { must: 0.5, aim: 1 })],
  };
}

export function formatWorkloads(): Workload[] {
  const zstd = { ...mrjoinJoin(postsIn('zst')), name: '.csv.zst' };
  const gzip = { ...mrjoinJoin(postsIn('gz')), name: '.csv.gz' };
  return [
    againstEveryPeer('jsonl', 'JSON Lines with a CSV lookup', JSON_LINES),
    againstEveryPeer('to-jsonl', 'CSV to JSON Lines', { ...lookup(csvPosts), outputFormat: 'jsonl' }, AHEAD),
    againstEveryPeer('gzip', 'A .csv.gz table with a lookup', lookup(compressed(csvPosts, 'gz')), AHEAD),
    avro(),
    {
      id: 'zstd',
      title: 'Zstandard against gzip',
      contenders: [zstd, gzip],
      targets: [timeAgainst(zstd.name, gzip.name, { must: 1 })],
      runsFactor: 3,
    },
    tenTimes('ten-times-jsonl', 'Ten times the rows, JSON Lines', { ...JSON_LINES, memoryMib: 256 }),
    tenTimes('ten-times-zstd', 'Ten times the rows, Zstandard', { ...postsIn('zst'), memoryMib: 256 }),
    tenTimes('ten-times-xlsx', 'Ten times the rows, a workbook', joinJob(sheet, csvUsers, 256)),
  ];
}
