import { counted, printable } from '../base/text.js';
import { delimiterName } from '../formats/delimited/delimiter.js';
import { isCsv } from '../formats/delimited/dialect.js';
import type { Settings } from '../options/settings.js';
import { formatSize } from '../options/values.js';
import { expectedSize } from '../plan/inputs.js';
import type { Plan } from '../plan/plan.js';
import type { Prepared } from '../plan/prepared.js';
import { sideName } from '../rules/join-types.js';

/** All but the commands is written as comments, so that the whole text can be given to a shell. */
export function describePlan(prepared: Prepared, plan: Plan, settings: Settings, commands: string[]): string {
  const { job, tables } = prepared;
  const [strategy, ...fallbacks] = plan.strategies;
  const lines = [
    `job: ${job.kind === 'join' ? `${job.type} join` : `self-join, ${job.ancestry.goal}`}, on the ${settings.runner} runner`,
    ...tables.map((table, index) => {
      const { dialect, key } = job.tables[index];
      const facts = [
        formatSize(expectedSize(table)),
        counted(table.sources.length, 'file'),
        `${delimiterName(dialect.delimiter)}-separated${isCsv(dialect.delimiter) ? ' CSV' : ''}`,
        dialect.header ? 'header' : 'no header',
        `key ${key.map((column) => column + 1)}`,
      ];
      return `${job.kind === 'join' ? sideName(index) : 'edges'}: ${table.name} (${facts.join(', ')})`;
    }),
    `strategy: ${strategy}, because ${plan.reason}`,
    `steps: ${steps(prepared, plan, settings)}`,
    ...(fallbacks.length > 0 ? [`if memory runs out: ${fallbacks.join(', then ')}`] : []),
    ...(commands.length === 0
      ? ['commands: none, as it all runs inside mrjoin']
      : ['commands (mrjoin itself writes any header):']),
  ];
  return [...lines.map((line) => `# ${printable(line).replaceAll('\n', '\\n')}`), ...commands, ''].join('\n');
}

function steps({ job, tables }: Prepared, plan: Plan, { runner }: Settings): string {
  const threads = counted(Math.max(plan.threads, 1), 'thread');
  const streamed = tables[plan.streamed].name;
  const [strategy] = plan.strategies;
  if (strategy === 'partition')
    return `deal the rows into ${counted(plan.partitions, 'partition')} on disk, and join each on one of ${threads}`;
  if (job.kind === 'self-join') {
    if (strategy === 'broadcast') return `hold the edges in memory, and walk them on ${threads}`;
    return job.ancestry.goal === 'grandparents'
      ? 'map, sort and reduce'
      : 'rounds of map, sort and reduce that double the reach; the first is shown';
  }
  if (runner === 'local') {
    if (strategy === 'broadcast') return `stream ${streamed} past the rest, which is held in memory, on ${threads}`;
    return `map, sort and reduce${plan.ordered ? ", then sort back into the left table's order" : ''}`;
  }
  if (strategy === 'broadcast') return `a map-only job over ${streamed}, with the rest shipped to each task`;
  return [
    `map, shuffle and ${counted(plan.reducers, 'reducer')}`,
    ...(plan.filters ? [`a Bloom filter keeps hopeless rows of ${streamed} out of the shuffle`] : []),
    ...(plan.samples ? [`hot keys in a sample of ${streamed} are spread over the reducers`] : []),
  ].join('; ');
}
