import { type ByteText, counted, forEachTable, fromByteText, printable } from '../base/text.js';
import { delimiterName } from '../formats/delimited/delimiter.js';
import { isCsv } from '../formats/delimited/dialect.js';
import { isFuzzy } from '../operators/job.js';
import { hasValues, isOrdered } from '../operators/ordered/ordering.js';
import { passesThrough } from '../operators/pass-through.js';
import type { Settings } from '../options/settings.js';
import { formatSize } from '../options/values.js';
import { expectedSize } from '../plan/inputs.js';
import type { Pass } from '../plan/plan-chain.js';
import type { Prepared } from '../plan/prepared.js';
import { skippedText } from '../plan/skipping/skipped-text.js';
import type { ExchangeStage, Stage } from '../plan/stages.js';
import { sideName } from '../rules/join-types.js';
import type { RunnerOf } from './run-plan.js';

const comment = (line: string): string => `# ${printable(line).replaceAll('\n', '\\n')}`;

/**
 * Returns the text of --explain. Everything but the commands is written as shell comments, so that the whole text can
 * be run by a shell.
 */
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
    const tables = step.tables.flatMap(({ skipped }, table) => [
      describeTable(step, table),
      ...describeFilters('  filter as it is read', step.filters?.tables[table]),
      ...(skipped ? [`  skipped by its condition: ${skippedText(skipped)}`] : []),
    ]);
    // In a chain, each step's heading already shows its join condition, so it is not repeated here.
    const showsCondition = !isChain && step.job.tables.some(({ computing }) => computing?.key);
    const lines = [
      ...tables,
      ...(showsCondition ? [`on: ${step.condition}`] : []),
      ...describeFilters('filter the joined rows', step.filters?.result),
      `strategy: ${choices[number].strategy}`,
    ];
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
    ...(isChain ? [] : ifOutgrown(choices[0])),
    ...(commands.length === 0 ? ['commands: none, as it all runs inside mrjoin'] : []),
  ];
  return [...lines.map(comment), ...commands, ''].join('\n');
}

function kindOf({ job }: Prepared): string {
  if (job.kind === 'self-join') return `self-join, ${job.ancestry.goal}`;
  return job.diff ? 'diff' : `${job.type} join${job.oneToOne ? ', one to one' : ''}`;
}

const describeFilters = (place: string, conditions: ByteText[] = []): string[] =>
  conditions.map((text) => `${place}: ${fromByteText(text)}`);

function describeTable({ job, tables }: Prepared, table: number): string {
  const { format, key, keyCells, width, computing } = job.tables[table];
  if (keyCells) return `left: ${tables[table].name}`;
  const dialect = format.name === 'delimited' ? format.dialect : undefined;
  const facts = [
    formatSize(expectedSize(tables[table])),
    counted(tables[table].sources.length, 'file'),
    dialect ? `${delimiterName(dialect.delimiter)}-separated${isCsv(dialect.delimiter) ? ' CSV' : ''}` : format.name,
    dialect ? (dialect.header ? 'header' : 'no header') : counted(width ?? 0, 'column'),
    computing?.key ? 'computed key' : key.length > 0 ? `key ${key.map((column) => column + 1)}` : 'no equal key',
  ];
  return `${job.kind === 'join' ? sideName(table) : 'edges'}: ${tables[table].name} (${facts.join(', ')})`;
}

function describeStage(stage: Stage, names: string[]): string {
  const threads = counted(Math.max(stage.threads, 1), 'thread');
  switch (stage.kind) {
    case 'build': {
      const built = forEachTable(
        names.filter((_, table) => table !== stage.probe),
        ' and ',
      );
      if (stage.onlyValidates) return `look for a repeated key in ${built}`;
      if (stage.job.fuzzy) return `hold ${built}, and make an index of its texts`;
      if (stage.job.oneToOne && !hasValues(stage.job)) return `hold ${built}, and group its rows by key, on ${threads}`;
      if (isOrdered(stage.job)) return `hold ${built}, and sort each key's rows by value, on ${threads}`;
      return `build a hash table of ${built}, on ${threads}`;
    }
    case 'probe': {
      if (stage.job.oneToOne) {
        return hasValues(stage.job) || stage.job.fuzzy
          ? `hold the values of ${names[0]}, pair the closest rows first, and read it again to write the pairs`
          : `give each row of ${names[0]} the next free row of its key, on 1 thread`;
      }
      const isLocal = stage.runner === 'local';
      if (isOrdered(stage.job) || isFuzzy(stage.job))
        return `${isLocal ? 'search it for' : 'ship it to a map-only job, which searches it for'} each row of ${names[0]}`;
      const [built, inTurn] = stage.job.fused ? ['them', 'one after another '] : ['it', ''];
      const passes = stage.job.tables.some(passesThrough)
        ? ', whose other columns pass through as they are stored'
        : '';
      const probes = `${built} ${inTurn}with the rows of ${names[stage.probe]}${passes}`;
      return isLocal ? `probe ${probes}` : `ship ${built} to a map-only job, which probes ${probes}`;
    }
    case 'exchange':
      return describeExchange(stage, names, threads);
    case 'walk':
      if (stage.job.ancestry.goal === 'components') return `number the names on ${threads}, and unite them in memory`;
      return stage.onDisk
        ? `put the edges into ${counted(stage.partitions ?? 1, 'partition')} on disk, and walk them as numbers on ${threads}`
        : `hold the edges in memory, and walk them on ${threads}`;
    case 'tree':
      return `hold the names in memory, link each to its parent, and read ${names[0]} again on ${threads}`;
    case 'upload':
      return `scan ${names[stage.table]} here, and upload its rows`;
    case 'write':
      return "write the rows in the result's format";
  }
}

const TREE_STEPS = {
  link: 'link each name to its parent',
  jump: 'double the reach of each route',
  weigh: 'count the names below each child',
  rank: 'sort the children of each parent',
  join: 'give each row the position of its name',
};

function describeExchange(stage: ExchangeStage, names: string[], threads: string): string {
  const { method, partitions, runner, reducers, repeats, filters, findsHotKeys } = stage;
  if (method.operator === 'sort') return "sort the rows, and write them in the result's format";
  if (method.operator === 'group table') return `group the rows of ${names[1]} by their key, on ${threads}`;
  if (method.operator === 'group result') {
    const where = runner === 'local' ? '' : `: here if they are few, and otherwise in ${counted(reducers, 'reducer')}`;
    return `merge the partial groups that the stage before has made of its rows${where}`;
  }
  const isByKeyRange = method.operator === 'merge' || method.operator === 'sorted diff';
  const isSampled = (isByKeyRange || method.operator === 'ordered') && partitions !== 1;
  const noun = isByKeyRange ? 'key range' : 'partition';
  const parts = partitions === undefined ? `${noun}s` : `${isSampled ? 'up to ' : ''}${counted(partitions, noun)}`;
  const what = { edges: 'edges', routes: 'routes', components: 'links' }[method.operator as string] ?? 'rows';
  const verb = method.operator.endsWith('diff') ? 'compare' : 'join';
  const work =
    runner === 'local'
      ? `put the ${what} into ${parts}${stage.inMemoryBytes > 0 ? '' : ' on disk'}, and ${verb} each on one of ${threads}`
      : `shuffle the ${what} as ${parts}, and ${verb} those in ${counted(reducers, 'reducer')}`;
  if (method.operator === 'tree' && !repeats) return `${work}, to ${TREE_STEPS[method.step]}`;
  if (method.operator === 'components')
    return `${work}, ${repeats ? 'in rounds that contract the graph until its components are known' : 'as round 1'}`;
  if (repeats) return `${work}, in rounds that double the reach until no route grows`;
  if (method.operator === 'routes') return `${work}, as round ${method.round.number}`;
  const probed = method.operator === 'hash' && names[method.probe];
  return [
    isSampled ? `sample the rows${runner === 'local' ? '' : ' in a map-only job'}, ${work}` : work,
    ...(method.operator === 'diff' && method.isOldHeld
      ? ['rows that the hash table has byte for byte are left out']
      : []),
    ...(method.groupsRight ? [`the rows of ${names[1]} cross it as partial groups, one for each key of a block`] : []),
    ...(filters ? [`a Bloom filter keeps rows of ${probed} with no partner out of the shuffle`] : []),
    ...(findsHotKeys ? [`hot keys in a sample of ${probed} are spread over the reducers`] : []),
  ].join('; ');
}
