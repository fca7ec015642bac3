import { posts, users } from '../data/tables';
import { fasterThan, timeAgainst } from '../targets';
import { joinedRows, joinJob } from './join-job';
import { type Contender, pipeline, type Workload } from './workload';

const BASELINE_SOURCE = 'scripts/bench/baseline/ReduceSideJoin.java';

/** Small × large on the cluster. `folder` names a folder on HDFS, and one in the client's container. */
export function hadoopWorkload(folder: string, reducers: number): Workload {
  const left = `hdfs://${folder}/${users.file}`;
  const right = `hdfs://${folder}/${posts.file}`;
  const output = `hdfs://${folder}/out`;
  const job = { inputs: [users, posts], output: { file: output, rows: joinedRows(joinJob(users, posts)) } };

  const mrjoin: Contender['argv'] = ['mrjoin', 'join', left, right, '-o', output, '--reducers', String(reducers)];
  const planned: Contender = { ...job, name: 'default plan', argv: mrjoin };
  const repartition: Contender = { ...job, name: 'repartition', argv: [...mrjoin, '--strategy', 'repartition'] };

  const [classes, jar] = [`${folder}/classes`, `${folder}/baseline.jar`];
  const java: Contender = {
    ...job,
    name: 'Java job',
    prepare: [
      { argv: pipeline(`javac -proc:none -cp "$(hadoop classpath)" -d ${classes} ${BASELINE_SOURCE}`) },
      { argv: ['jar', 'cf', jar, '-C', classes, '.'] },
    ],
    argv: ['hadoop', 'jar', jar, 'ReduceSideJoin', left, right, output, String(reducers)],
  };
  return {
    id: 'small-large',
    title: 'Small × large',
    contenders: [planned, repartition, java],
    targets: [
      fasterThan(planned.name, java.name, { must: 1.5, aim: 2 }),
      timeAgainst(repartition.name, java.name, { must: 1.3, aim: 1 }),
    ],
  };
}
