// A whole run: options → spec → tables → plan → stages → rows and report.
import { debuglog } from 'node:util';
import { Scope } from '../base/scope.js';
import type { ByteText } from '../base/text.js';
import { formatOf } from '../formats/formats.js';
import { checkRequest } from '../options/check-request.js';
import { joinSpec } from '../options/join-spec.js';
import type { JoinOptions, Request } from '../options/options.js';
import { selfJoinSpec } from '../options/self-join-spec.js';
import { checkSettings, type Settings } from '../options/settings.js';
import { findInputs, protectedPaths, sum } from '../plan/inputs.js';
import { type Plans, planJob } from '../plan/plan.js';
import { prepareJoin } from '../plan/prepare-join.js';
import { prepareSelfJoin } from '../plan/prepare-self-join.js';
import type { Prepared } from '../plan/prepared.js';
import { buildReport, type Report } from '../rules/report.js';
import type { Counts } from '../rules/tally.js';
import type { Sink } from '../storage/sink.js';
import { checkTargets, openDestinations, type Targets } from './destinations.js';
import { describePlans } from './explain.js';
import { localRunner } from './local/runner.js';
import { type RunnerOf, runPlans } from './run-plan.js';

/** Takes the result in the inner format, in place of the `output` option. */
export interface RowReceiver extends Sink {
  start(header: ByteText[] | undefined, nullMarker: ByteText): void;
}

interface Planned extends Plans {
  prepared: Prepared;
  targets: Targets;
  settings: Settings;
  runnerOf: RunnerOf;
  scope: Scope;
}

export function execute(request: Request, receiver?: RowReceiver): Promise<Report> {
  return withPlans(
    request,
    { runs: true, givesCells: receiver !== undefined },
    async ({ prepared, plans, reason, targets, settings, runnerOf, scope }) => {
      const { job, tables, headers, condition } = prepared;
      receiver?.start(headers[0], prepared.nullMarker);
      const headerLines = headers.map((names, channel) => names && formatOf(job.outputs[channel]).header(names));
      const overwrite = request.options.overwrite ?? false;
      const { sinks, commit } = await openDestinations(targets, headerLines, overwrite, scope, receiver, job.outputs);
      const outcome = await runPlans(plans, job, runnerOf, { tables, sinks, settings, scope });
      logKernelShare(outcome.tally.counts);

      const [{ strategy }] = plans;
      const isOverruled = settings.strategy !== 'auto' && settings.strategy !== strategy;
      const overruled = isOverruled
        ? [`The ${strategy} strategy ran in place of ${settings.strategy}, because ${reason}.`]
        : [];
      const notes = [...prepared.notes, ...overruled, ...outcome.notes];
      const report = buildReport(job, { ...outcome, notes, condition, names: tables.map(({ name }) => name) });
      await commit(report);
      return report;
    },
  );
}

export function explain(request: Request): Promise<string> {
  return withPlans(request, { runs: false, givesCells: false }, ({ prepared, settings, runnerOf, ...plans }) =>
    describePlans(prepared, plans, settings, runnerOf),
  );
}

/** Printed under NODE_DEBUG=mrjoin. */
function logKernelShare({ findings, kernelWritten, written }: Counts): void {
  const scanned = sum(findings.map(({ kernelRows }) => kernelRows));
  debuglog('mrjoin')('the kernel scanned %d rows, and wrote %d of %d', scanned, kernelWritten, written);
}

/** Checks the options, then the outputs, then sniffs the tables. */
async function withPlans<T>(
  request: Request,
  { runs, givesCells }: { runs: boolean; givesCells: boolean },
  work: (planned: Planned) => Promise<T>,
): Promise<T> {
  checkRequest(request);
  const settings = checkSettings(request);
  const spec =
    request.kind === 'join'
      ? joinSpec(request.inputs.length, request.options, settings)
      : selfJoinSpec(request.options, settings);
  const encodings = spec.tables.map((table) => table.encoding);

  return Scope.run(settings.tempDir, request.options, async (scope) => {
    const onHadoop = settings.runner === 'hadoop' ? await import('./hadoop/runner.js') : undefined;
    onHadoop?.configureHadoop(settings, scope);
    const found = findInputs(request.inputs, encodings, settings, scope);
    const paths = found.then((tables) => protectedPaths(request.inputs, tables));
    const { output, unmatchedLeft, unmatchedRight, report, overwrite = false } = request.options as JoinOptions;
    const checked = checkTargets(
      { channels: [output, unmatchedLeft, unmatchedRight], report },
      paths,
      overwrite,
      scope,
    );
    const [tables, , targets] = await Promise.all([found, paths, checked]);
    const local = localRunner(settings, scope);
    if (runs) await local.prestart(sum(tables.flatMap(({ sources }) => sources.map(({ origin }) => origin.size ?? 0))));
    const prepared = await (spec.kind === 'join'
      ? prepareJoin(spec, tables, settings, givesCells, scope)
      : prepareSelfJoin(spec, tables[0], settings, givesCells));
    const { inlineBytes, orderedBytes } = settings.tuning;
    for (const [table, { sources }] of tables.entries()) {
      for (const source of sources) await source.sizeUp(table === 0 ? inlineBytes : orderedBytes);
    }

    const hadoop = onHadoop?.hadoopRunner(prepared, settings, scope, targets.hdfsResult);
    const setting = {
      ...settings,
      containerBytes: hadoop?.containerBytes,
      resultOnHadoop: Boolean(targets.hdfsResult),
    };
    const runnerOf: RunnerOf = (name) => (name === 'hadoop' && hadoop) || local;
    return work({ ...planJob(prepared, setting), prepared, targets, settings, runnerOf, scope });
  });
}
