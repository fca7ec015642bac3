import { counted, printable } from '../base/text.js';
import { delimiterName } from '../formats/delimited/delimiter.js';
import { isCsv } from '../formats/delimited/dialect.js';
import { createHeap } from '../kernel/heap.js';
import type { Settings } from '../options/settings.js';
import { formatSize } from '../options/values.js';
import { expectedSize } from '../plan/inputs.js';
import type { Pass } from '../plan/plan-chain.js';
import type { Prepared } from '../plan/prepared.js';
import type { Stage } from '../plan/stages.js';
import { sideName } from '../rules/join-types.js';
import type { RunnerOf } from './run-plan.js';

const comment = (line: string): string => `# ${printable(line).replaceAll('\n', '\\n')}`;

/** All but the commands is written as comments, so that the whole text can be given to a shell. */
export async function describePasses(
  steps: Prepared[],
  passes: Pass[],
  settings: Settings,
  runnerOf: RunnerOf,
): Promise<string> {
  const stages = passes.flatMap(({ fused, steps: [alone] }) => (fused ?? alone.plans[0]).stages);
  const commands: string[] = [];
  for (const [index, stage] of stages.entries()) {
    const own = await runnerOf(stage.runner).commands(stage, steps[stage.step].tables);
    if (own.length > 0)
      commands.push(comment(`commands of stage ${index + 1} (mrjoin itself writes any header):`), ...own);
  }
  const isChain = steps.length > 1;
  const choices = passes.flatMap(({ fused, steps: plans }) =>
    plans.map(({ plans: [plan, ...fallbacks], reason }, place) => ({
      strategy:
        fused && place > 0 ? 'broadcast, in one pass with the step before' : `${plan.strategy}, because ${reason}`,
      fallbacks: [...(fused ? ['each step by itself'] : []), ...fallbacks.map(({ strategy }) => strategy)],
    })),
  );
  const ifOutgrown = ({ fallbacks }: (typeof choices)[number]): string[] =>
    fallbacks.length > 0 ? [`if memory runs out: ${fallbacks.join(', then ')}`] : [];
  const describeStep = (step: Prepared, number: number): string[] => {
    const tables = step.tables.map((_, table) => describeTable(step, table));
    const lines = [...tables, `strategy: ${choices[number].strategy}`];
    if (!isChain) return lines;
    const details = [...lines, ...ifOutgrown(choices[number])].map((line) => `  ${line}`);
    return [`step ${number + 1}: ${kindOf(step)} on ${step.condition}`, ...details];
  };
  const lines = [
    `job: ${isChain ? `a chain of ${steps.length} steps` : kindOf(steps[0])}, on the ${settings.runner} runner`,
    ...steps.flatMap(describeStep),
    ...stages.map(
      (stage, index) =>
        `stage ${index + 1}: ${describeStage(
          stage,
          steps[stage.step].tables.map(({ name }) => name),
        )}`,
    ),
    `kernel: ${describeKernel(stages)}`,
    ...(isChain ? [] : ifOutgrown(choices[0])),
    ...(commands.length === 0 ? ['commands: none, as it all runs inside mrjoin'] : []),
  ];
  return [...lines.map(comment), ...commands, ''].join('\n');
}

const kindOf = ({ job }: Prepared): string =>
  job.kind === 'join' ? `${job.type} join` : `self-join, ${job.ancestry.goal}`;

function describeTable({ job, tables }: Prepared, table: number): string {
  const { format, key, keyCells, width } = job.tables[table];
  if (keyCells) return `left: ${tables[table].name}`;
  const dialect = format.name === 'delimited' ? format.dialect : undefined;
  const facts = [
    formatSize(expectedSize(tables[table])),
    counted(tables[table].sources.length, 'file'),
    dialect ? `${delimiterName(dialect.delimiter)}-separated${isCsv(dialect.delimiter) ? ' CSV' : ''}` : format.name,
    dialect ? (dialect.header ? 'header' : 'no header') : counted(width ?? 0, 'column'),
    key.length > 0 ? `key ${key.map((column) => column + 1)}` : 'no equal key',
  ];
  return `${job.kind === 'join' ? sideName(table) : 'edges'}: ${tables[table].name} (${facts.join(', ')})`;
}

function describeStage(stage: Stage, names: string[]): string {
  const threads = 'threads' in stage ? counted(Math.max(stage.threads, 1), 'thread') : '';
  switch (stage.kind) {
    case 'build': {
      const built = names.filter((_, table) => table !== stage.probe).join(' and ');
      return stage.onlyValidates
        ? `look for a repeated key in ${built}`
        : `build a hash table of ${built}, on ${threads}`;
    }
    case 'probe': {
      const [built, inTurn] = stage.job.fused ? ['them', 'one after another '] : ['it', ''];
      const probes = `${built} ${inTurn}with the rows of ${names[stage.probe]}`;
      return stage.runner === 'local' ? `probe ${probes}` : `ship ${built} to a map-only job, which probes ${probes}`;
    }
    case 'partition':
      return `put the rows into ${counted(stage.partitions, stage.sorts ? 'key range' : 'partition')} on disk, and join each on one of ${threads}`;
    case 'walk':
      if (!stage.onDisk) return `hold the edges in memory, and walk them on ${threads}`;
      return `put the edges into ${counted(stage.partitions, 'partition')} on disk, and ${stage.job.ancestry.goal === 'grandparents' ? 'join each on one of' : 'walk them as numbers on'} ${threads}`;
    case 'shuffle':
      return describeShuffle(stage, names);
    case 'hold':
      return `hold ${names[1]}, and sort each key's rows by value, on ${threads}`;
    case 'match':
      return `${stage.runner === 'local' ? 'search it for' : 'ship it to a map-only job, which searches it for'} each row of ${names[0]}`;
    case 'cut': {
      const partitions =
        stage.partitions === 1 ? '1 partition' : `up to ${counted(stage.partitions, 'partition')} by key and value`;
      const sampled =
        stage.partitions === 1 ? '' : `sample the rows${stage.runner === 'local' ? '' : ' in a map-only job'}, `;
      return stage.runner === 'local'
        ? `${sampled ? `${sampled}cut them` : 'put the rows'} into ${partitions} on disk, and join each on one of ${threads}`
        : `${sampled}shuffle the rows as ${partitions}, and join those in ${counted(stage.reducers, 'reducer')}`;
    }
    case 'keep':
      return `sort ${names[stage.table]} here, and keep one row of each key`;
    case 'upload':
      return `scan ${names[stage.table]} here, and upload its rows`;
    case 'write':
      return `${stage.sorts ? 'sort the rows, and write them' : 'write the rows'} in the result's format`;
  }
}

function describeShuffle(stage: Stage & { kind: 'shuffle' }, names: string[]): string {
  const { job, runner, reducers, round, repeats, blocks, filtered, sampled } = stage;
  const steps = runner === 'local' ? 'map, sort and reduce' : `map, shuffle and ${counted(reducers, 'reducer')}`;
  if (repeats) return `${steps}, in rounds that double the reach until no route grows; round 2 is shown`;
  if (round && !blocks) return round.number === 1 && round.last ? steps : `${steps}, as round ${round.number}`;
  return [
    job.kind === 'join' && job.numbered ? `${steps}, then sort back into the left table's order` : steps,
    ...(blocks
      ? [`rows travel in blocks, and are joined in memory as ${counted(blocks.partitions, 'partition')}`]
      : []),
    ...(filtered === undefined
      ? []
      : [`a Bloom filter keeps rows of ${names[filtered]} with no partner out of the shuffle`]),
    ...(sampled === undefined ? [] : [`hot keys in a sample of ${names[sampled]} are spread over the reducers`]),
  ].join('; ');
}

function describeKernel(stages: Stage[]): string {
  if (stages[0].job.rules.ranked) return 'not used, as it does not rank numbers for --sorted';
  if (!stages.some((stage) => stage.kind === 'shuffle' || ('kernel' in stage && stage.kernel))) {
    return 'not used, as the input is small';
  }
  const { fault } = createHeap(0, 1);
  return fault === undefined ? 'used (WebAssembly)' : `not used, as it can't be loaded: ${fault}`;
}
