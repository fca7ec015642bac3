import { accounts, manyAccounts, type Snapshots } from '../data/snapshots';
import { duckdb } from '../peers/duckdb';
import { polars, scan } from '../peers/polars';
import { literal } from '../peers/python';
import { qsvDiff } from '../peers/qsv';
import { fasterThanEveryPeer } from '../targets';
import { againstATenth } from './driver';
import { DEFAULT_MEMORY_MIB, scanOf } from './join-job';
import { MRJOIN, mrjoin } from './mrjoin';
import type { ExpectedRows, Workload } from './workload';

const SHORT_MEMORY_MIB = 256;
/** Whole rows are what a full join gives most cheaply, and the nearest to what `qsv diff` writes. */
const OPTIONS = ['--on', 'id', '--rows'];

export const diffWorkloads = (): Workload[] => [againstPeers(), tenTimesTheRows()];

function differingRows([old, now]: Snapshots): ExpectedRows {
  const compared = old.columns.slice(1);
  const differs = (name: string) => `o.${name} IS DISTINCT FROM n.${name}`;
  const names = compared.map((name) => `CASE WHEN ${differs(name)} THEN '${name}' END`);
  const query = [
    "SELECT CASE WHEN o.id IS NULL THEN 'added' WHEN n.id IS NULL THEN 'removed' ELSE 'changed' END AS change,",
    ...old.columns.map((name) => `CASE WHEN n.id IS NULL THEN o.${name} ELSE n.${name} END AS ${name},`),
    `CASE WHEN o.id = n.id THEN concat_ws(';', ${names.join(', ')}) END AS columns`,
    `FROM ${scanOf(old)} o FULL JOIN ${scanOf(now)} n ON o.id = n.id WHERE ${old.columns.map(differs).join(' OR ')}`,
  ];
  return { query: query.join(' '), format: 'csv', hasHeader: true };
}

function againstPeers(): Workload {
  const [old, now] = accounts;
  const rows = differingRows(accounts);
  const inPolars = [
    `names = ${literal(old.columns)}`,
    "differs = {name: pl.col(name).ne_missing(pl.col(name + '_right')) for name in names}",
    "added, removed = pl.col('id').is_null(), pl.col('id_right').is_null()",
    "change = pl.when(added).then(pl.lit('added')).when(removed).then(pl.lit('removed')).otherwise(pl.lit('changed'))",
    "cells = [pl.when(removed).then(pl.col(name)).otherwise(pl.col(name + '_right')).alias(name) for name in names]",
    "changed = pl.concat_str([pl.when(differs[name]).then(pl.lit(name)) for name in names], separator=';', ignore_nulls=True)",
    `joined = ${scan(old)}.join(${scan(now)}, on='id', how='full', coalesce=False).filter(pl.any_horizontal(differs.values()))`,
    "result = joined.select(change.alias('change'), *cells, pl.when(~added & ~removed).then(changed).alias('columns'))",
  ];
  return {
    id: 'diff',
    title: 'Diff of two snapshots',
    contenders: [
      mrjoin('diff', accounts, OPTIONS, rows),
      duckdb(rows, accounts, DEFAULT_MEMORY_MIB),
      polars(inPolars, rows, accounts, DEFAULT_MEMORY_MIB),
      qsvDiff(accounts),
    ],
    targets: [fasterThanEveryPeer(MRJOIN, { must: 2, aim: 4 })],
  };
}

function tenTimesTheRows(): Workload {
  const options = [...OPTIONS, '--memory', `${SHORT_MEMORY_MIB}m`];
  const on = (tables: Snapshots) => mrjoin('diff', tables, options, differingRows(tables));
  return againstATenth(
    'ten-times-diff',
    'Ten times the rows, diff',
    [on(manyAccounts), on(accounts)],
    SHORT_MEMORY_MIB,
  );
}
