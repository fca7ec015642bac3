// The options that say how and where a job runs. None of them changes the job's rows.
import { COUNT, choice, FLAG, PROGRESS_LISTENER, PROPERTIES, SIGNAL, SIZE, text } from '../value-types.js';
import { type Definitions, DRIVER, PIPE, READERS } from './definition.js';

export const STRATEGIES = ['auto', 'broadcast', 'partition', 'repartition'] as const;
export const RUNNERS = ['local', 'hadoop'] as const;

const PLAN = { group: 'Plan', programs: DRIVER } as const;
const HADOOP = { group: 'Hadoop', programs: DRIVER } as const;
const LIBRARY = { group: 'Other', programs: READERS, only: 'library' } as const;

export const RUNNING_OPTIONS = {
  strategy: {
    ...PLAN,
    value: choice('name', STRATEGIES),
    help: "auto (default); broadcast, to hold the smaller tables in memory; partition, to split the tables on disk; or repartition, to split them in Hadoop's shuffle",
  },
  memory: {
    ...PLAN,
    programs: READERS,
    value: SIZE,
    help: "the memory for hash tables and sorts, such as 512m (default: 1g, or half of the machine's memory if that is less)",
    helpIn: {
      suggest: "the memory for samples, such as 128m (default: 1g, or half of the machine's memory if that is less)",
    },
  },
  threads: { ...PLAN, value: COUNT, help: 'the most threads to use (default: one for each core, up to 8)' },
  'temp-dir': {
    ...PLAN,
    programs: READERS,
    value: text('folder'),
    help: 'the folder for temporary files (default: $TMPDIR)',
  },
  explain: {
    ...PLAN,
    only: 'command line',
    value: FLAG,
    help: 'print the plan and any Hadoop commands, and run nothing',
  },

  runner: {
    ...HADOOP,
    value: choice('name', RUNNERS),
    help: 'where to run: local or hadoop (default: hadoop if a path has a scheme such as hdfs://)',
  },
  properties: {
    ...HADOOP,
    programs: READERS,
    short: 'D',
    shortOnly: true,
    value: PROPERTIES,
    repeats: 'pairs',
    help: 'set a Hadoop property; may be repeated',
    helpIn: { library: "Hadoop's job properties, by name" },
  },
  reducers: { ...HADOOP, value: COUNT, help: 'the number of reducers (default: one for each gigabyte of input)' },
  node: {
    ...HADOOP,
    goesTo: 'settings',
    value: text('path'),
    help: "the path of node on the cluster's workers (default: ship this machine's node)",
  },
  'node-archive': {
    ...HADOOP,
    goesTo: 'settings',
    value: text('path'),
    help: 'a .tar.gz or .zip of Node to ship to the workers',
  },

  job: {
    group: 'Other',
    programs: PIPE,
    value: text('word'),
    help: 'an encoded job; the mrjoin command passes this to its own Hadoop tasks',
  },
  signal: { ...LIBRARY, value: SIGNAL, help: "stops the job, which cleans up and rejects with the signal's reason" },
  'on-progress': { ...LIBRARY, value: PROGRESS_LISTENER, help: 'a function that is called as the work advances' },
  help: {
    group: 'Other',
    programs: [...READERS, ...PIPE],
    only: 'command line',
    short: 'h',
    value: FLAG,
    help: 'show the common options; add a topic to see its options, or all to see every option',
  },
} as const satisfies Definitions;
