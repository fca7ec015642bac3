import { family, manyUsers, posts, spreadPosts, type Table, users } from '../data/tables';
import { asParquet, lineitem, orders } from '../data/tpch';
import { fasterThan } from '../targets';
import { revenueOnHadoop } from './aggregates';
import {
  type Cluster,
  contendersOn,
  MAP_SIDE,
  MRJOIN,
  REDUCE_SIDE,
  REPARTITION,
  SELF_JOIN,
  SPARK,
} from './hadoop-contenders';
import { grandparentJob, type JoinJob, joinJob } from './join-job';
import type { Workload } from './workload';

export const HADOOP_WORKLOADS = ['small-large', 'large-large', 'tpch', 'parquet', 'group-by', 'self-join'];

const AGAINST_REDUCE_SIDE = { must: 2, aim: 3 };
const againstMapSide = fasterThan(MRJOIN, MAP_SIDE, { must: 1.2, aim: 2 });
const againstSpark = fasterThan(MRJOIN, SPARK.name, { must: 1.5, aim: 3 });

/** Keeps a round of all workloads short enough to repeat. */
const halfOf = (table: Table): Table => ({
  ...table,
  file: `half-${table.file}`,
  write: (path, scale) => table.write(path, scale / 2),
});

export function hadoopWorkloads(cluster: Cluster): Workload[] {
  const small = contendersOn(cluster, joinJob(users, posts));
  const large = contendersOn(cluster, joinJob(manyUsers, spreadPosts));
  const tpchJob: JoinJob = { ...joinJob(halfOf(lineitem), halfOf(orders)), buildSide: 'right' };
  const tpch = contendersOn(cluster, tpchJob);
  const parquet = contendersOn(cluster, { ...joinJob(asParquet(lineitem), asParquet(orders)), buildSide: 'right' });
  const edges = contendersOn(cluster, grandparentJob(family));
  return [
    {
      id: 'small-large',
      title: 'Small × large',
      contenders: [small.mrjoin, small.repartition, small.mapSide, small.reduceSide, small.sparkBroadcast],
      targets: [againstMapSide, fasterThan(REPARTITION, REDUCE_SIDE, AGAINST_REDUCE_SIDE), againstSpark],
    },
    {
      id: 'large-large',
      title: 'Large × large',
      contenders: [large.mrjoin, large.reduceSide, large.spark],
      targets: [fasterThan(MRJOIN, REDUCE_SIDE, AGAINST_REDUCE_SIDE), againstSpark],
    },
    {
      id: 'tpch',
      title: 'TPC-H, all columns',
      contenders: [tpch.mrjoin, tpch.mapSide, tpch.spark],
      targets: [againstMapSide, againstSpark],
    },
    {
      id: 'parquet',
      title: 'TPC-H, Parquet to Parquet',
      contenders: [parquet.mrjoin, parquet.spark],
      targets: [fasterThan(MRJOIN, SPARK.name, { must: 2, aim: 3 })],
    },
    revenueOnHadoop(cluster, tpchJob),
    {
      id: 'self-join',
      title: 'Grandparents',
      contenders: [edges.selfJoin, edges.javaSelfJoin],
      targets: [fasterThan(MRJOIN, SELF_JOIN, AGAINST_REDUCE_SIDE)],
    },
  ];
}
