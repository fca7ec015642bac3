// Runs a job from start to end. It checks the options into a spec, sniffs the tables, makes a plan, runs the plan's
// stages, and commits the rows and the report.

import { debuglog } from 'node:util';
import { Scope } from '../base/scope.js';
import { sum } from '../base/sum.js';
import type { ByteText } from '../base/text.js';
import type { FormatSpec } from '../formats/format.js';
import { formatOf } from '../formats/formats.js';
import { chainSpec } from '../options/chain-spec.js';
import type { Request } from '../options/options.js';
import { selfJoinSpec } from '../options/self-join-spec.js';
import { checkSettings, type Settings } from '../options/settings.js';
import type { ChainSpec, SelfJoinSpec } from '../options/spec.js';
import { allTables, newTables } from '../options/steps.js';
import { findInputs, protectedPaths } from '../plan/inputs.js';
import { adviseIfNothingMatched } from '../plan/key-advice.js';
import { withLateTypes } from '../plan/late-types.js';
import { type Pass, planChain } from '../plan/plan-chain.js';
import { prepareJoin } from '../plan/prepare-join.js';
import { prepareSelfJoin } from '../plan/prepare-self-join.js';
import type { Prepared } from '../plan/prepared.js';
import type { Counts } from '../rules/counts.js';
import type { Report } from '../rules/report.js';
import type { Sink } from '../storage/sink.js';
import { checkTargets, openDestinations, type Targets } from './destinations.js';
import { type LocalRunner, localRunner } from './local/runner.js';
import { reportOf } from './report-run.js';
import { type RunnerOf, runPasses } from './run-plan.js';

/** Receives the result's rows for the library, in the internal row format, in place of the `output` option. */
export interface RowReceiver extends Sink {
  /**
   * If this is set, the receiver gets the rows in the format that the options name, and not in the internal row format.
   */
  takesJson?: boolean;
  start(header: ByteText[] | undefined, nullMarker: ByteText, format: FormatSpec): void;
}

interface Planned {
  spec: ChainSpec | SelfJoinSpec;
  steps: Prepared[];
  passes: Pass[];
  targets: Targets;
  settings: Settings;
  runnerOf: RunnerOf;
  local: LocalRunner;
  scope: Scope;
}

export function execute(request: Request, receiver?: RowReceiver): Promise<Report> {
  return withPlans(
    request,
    { runs: true, givesCells: receiver !== undefined && !receiver.takesJson },
    async (planned) => {
      const { spec, steps, passes, targets, settings, runnerOf, local, scope } = planned;
      const last = steps[steps.length - 1];
      // The result's format is copied, because column types that can be inferred only after the join are filled into it
      // before the first row is written.
      const destination = structuredClone(last.job.outputs[0]);
      receiver?.start(last.headers[0], last.nullMarker, destination);
      const formats = [destination, ...steps.flatMap(({ job }) => job.outputs.slice(1))];
      const headers = [last.headers[0], ...steps.flatMap((step) => step.headers.slice(1))];
      const headerLines = headers.map((names, channel) => names && formatOf(formats[channel]).header(names));
      const { overwrite = false } = settings;
      const { sinks, commit } = await openDestinations(targets, headerLines, overwrite, scope, receiver, formats);
      const outcomes = await runPasses(passes, { steps, runnerOf, sinks, destination, settings, scope });
      local.dismiss();
      for (const { tally } of outcomes) logKernelShare(tally.counts);
      const report = reportOf(spec, steps, passes, outcomes, settings);
      if ('steps' in spec) await adviseIfNothingMatched(report.steps?.[0] ?? report, steps[0].tables, spec.steps[0]);
      await commit(report);
      return report;
    },
  );
}

export function explain(request: Request): Promise<string> {
  return withPlans(request, { runs: false, givesCells: false }, async ({ steps, passes, settings, runnerOf }) =>
    (await import('./explain.js')).describePasses(steps, passes, settings, runnerOf),
  );
}

/** Logs how many rows the kernel scanned and wrote. The line is printed only under NODE_DEBUG=mrjoin. */
function logKernelShare({ findings, kernelWritten, written }: Counts): void {
  const scanned = sum(findings.map(({ kernelRows }) => kernelRows));
  debuglog('mrjoin')('the kernel scanned %d rows, and wrote %d of %d', scanned, kernelWritten, written);
}

/**
 * Plans a request, and calls `work` with the plan. It checks the options' values, then the outputs, and then sniffs the
 * tables. The library has already checked the options' names and types.
 */
async function withPlans<T>(
  request: Request,
  { runs, givesCells }: { runs: boolean; givesCells: boolean },
  work: (planned: Planned) => Promise<T>,
): Promise<T> {
  const settings = checkSettings(request);
  const diff = request.kind === 'diff' && (await import('../options/diff-spec.js')).diffSpec(request, settings);
  const spec =
    request.kind === 'self-join'
      ? selfJoinSpec(request.options, settings)
      : diff || chainSpec(request.inputs, request.options, settings);
  const stepTables = 'steps' in spec ? spec.steps.map(({ tables }) => tables) : [spec.tables];
  const inputs = allTables(request);

  return Scope.run(settings.tempDir, request.options, async (scope) => {
    const onHadoop = settings.runner === 'hadoop' ? await import('./hadoop/runner.js') : undefined;
    onHadoop?.configureHadoop(settings, scope);
    const found = findInputs(inputs, stepTables.flatMap(newTables), settings, scope);
    const paths = found.then((tables) => protectedPaths(inputs, tables));
    const { output, report } = request.options;
    const channels = [output, ...stepTables.flat().map(({ unmatchedPath }) => unmatchedPath)];
    const mayDropResult = 'steps' in spec && spec.steps.some(({ minMatch }) => minMatch !== undefined);
    const [tables, , targets] = await Promise.all([
      found,
      paths,
      checkTargets({ channels, report, mayDropResult }, paths, settings.overwrite ?? false, scope),
    ]);
    const name = `mrjoin ${request.kind} ${tables.map((table) => table.name).join(' ')}`;
    const hadoop = onHadoop?.hadoopRunner(name, settings, scope, targets.channels, runs);
    const local = localRunner(settings, scope);
    const hasConditions =
      'steps' in spec && spec.steps.some(({ where, filters }) => [where, ...filters].flat().length > 0);
    // Threads are started early only for input that is certain to be read. A condition may skip so many of a folder's
    // files that no thread is needed.
    const certain = tables.flatMap(({ sources }) => (hasConditions && sources.length > 1 ? [] : sources));
    if (runs) await local.prestart(sum(certain.map(({ origin }) => origin.size ?? 0)));
    const prepare = hasConditions ? (await import('../plan/skipping/plan-skipping.js')).prepareSkipping : prepareJoin;
    const prepared = diff
      ? [await (await import('../plan/diff/prepare-diff.js')).prepareDiff(diff, tables, settings, givesCells, scope)]
      : 'steps' in spec
        ? await prepare(spec, tables, settings, givesCells, scope)
        : [await prepareSelfJoin(spec, tables[0], settings, givesCells, scope)];
    const { inlineBytes, orderedBytes } = settings.tuning;
    for (const [table, { sources }] of prepared.flatMap((step, number) => newTables(step.tables, number)).entries()) {
      for (const source of sources) await source.sizeUp(table === 0 ? inlineBytes : orderedBytes);
    }

    const planSettings = {
      ...settings,
      containerBytes: hadoop?.containerBytes,
      resultOnHadoop: Boolean(targets.hdfsResult),
    };
    const steps = hasConditions
      ? await (await import('../plan/skipping/selectivity.js')).withSelectivities(prepared, planSettings, scope)
      : prepared;
    const runnerOf: RunnerOf = (own) => (own === 'hadoop' && hadoop) || local;
    const late = { inferTypes: 'steps' in spec && spec.steps[0].writing.inferTypes };
    const passes = withLateTypes(planChain(steps, planSettings), steps[steps.length - 1].job.outputs[0], late);
    return work({ spec, steps, passes, targets, settings, runnerOf, local, scope });
  });
}
