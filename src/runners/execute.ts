// A whole run: options → spec → tables → plan → runner → rows and report.

import { escapeCell } from '../base/escapes.js';
import { Scope } from '../base/scope.js';
import type { ByteText } from '../base/text.js';
import { RowFormatter } from '../formats/delimited/row-formatter.js';
import { checkRequest } from '../options/check-request.js';
import { joinSpec } from '../options/join-spec.js';
import type { JoinOptions, Request } from '../options/options.js';
import { selfJoinSpec } from '../options/self-join-spec.js';
import { checkSettings, type Settings } from '../options/settings.js';
import { findInputs, protectedPaths } from '../plan/inputs.js';
import type { Plan } from '../plan/plan.js';
import { prepareJoin } from '../plan/prepare-join.js';
import { prepareSelfJoin } from '../plan/prepare-self-join.js';
import type { Prepared } from '../plan/prepared.js';
import { readableKey } from '../rules/keys.js';
import { buildReport, type Report } from '../rules/report.js';
import type { Sink } from '../storage/sink.js';
import { checkTargets, openDestinations, type Targets } from './destinations.js';
import { describePlan } from './explain.js';
import { localRunner } from './local/runner.js';
import { type Outcome, type Sinks, unformatted } from './outcome.js';

export interface Runner {
  plan(prepared: Prepared): Plan;
  /** The commands that the plan's first strategy spawns, as a shell would take them. */
  commands(prepared: Prepared, plan: Plan): Promise<string[]>;
  run(prepared: Prepared, plan: Plan, sinks: Sinks): Promise<Outcome>;
}

/** Takes the result in the inner form, in place of the `output` option. */
export interface RowReceiver extends Sink {
  start(header: ByteText[] | undefined, escaped: boolean): void;
}

export function execute(request: Request, receiver?: RowReceiver): Promise<Report> {
  const { options } = request;
  return withJob(request, async (ready, targets, settings, scope) => {
    const prepared = receiver ? { ...ready, job: unformatted(ready.job) } : ready;
    const { job, tables, headers, notes } = prepared;
    receiver?.start(headers[0], job.rules.escaped ?? false);
    const { sinks, commit } = await openDestinations(
      targets,
      headerLines(prepared),
      options.overwrite ?? false,
      scope,
      receiver,
    );

    // A self-join's shuffles are not by child, so its rows are sorted afterwards.
    const sortsAfter = job.kind === 'self-join' && settings.sorted;
    const runner = await runnerFor(settings, scope, sortsAfter ? undefined : targets);
    const plan = runner.plan(prepared);
    const { strategy } = settings;
    if (strategy !== 'auto' && strategy !== plan.strategies[0]) {
      notes.push(`The ${plan.strategies[0]} strategy ran in place of ${strategy}, because ${plan.reason}.`);
    }
    const { tally, cycle, rounds } = sortsAfter
      ? await (await import('./local/sort-result.js')).sortResult(job, sinks[0], settings, scope, (sink) =>
          runner.run({ ...prepared, job: unformatted(job) }, plan, [sink]),
        )
      : await runner.run(prepared, plan, sinks);

    const names = tally.counts.sides.map((_, side) => (tables[side] ?? tables[0]).name);
    const report: Report = { ...buildReport(tally, names, job.rules, notes), rounds };
    if (job.kind === 'self-join' && job.ancestry.goal === 'closure') {
      report.cycles = {
        members: tally.counts.cycleMembers,
        example: cycle?.map((key) => readableKey(key, job.rules)) ?? [],
      };
    }
    await commit(report);
    return report;
  });
}

function headerLines({ job, headers }: Prepared): (Uint8Array | undefined)[] {
  const { escaped = false } = job.rules;
  return job.formats.map((format, channel) => {
    const names = headers[channel]?.map((name) => (escaped ? escapeCell(name) : name));
    return names && new RowFormatter(format, escaped).format(Buffer.from(`${names.join('\t')}\n`, 'latin1'));
  });
}

export function explain(request: Request): Promise<string> {
  return withJob(request, async (prepared, targets, settings, scope) => {
    const runner = await runnerFor(settings, scope, targets);
    const plan = runner.plan(prepared);
    return describePlan(prepared, plan, settings, await runner.commands(prepared, plan));
  });
}

async function runnerFor(settings: Settings, scope: Scope, targets?: Targets): Promise<Runner> {
  if (settings.runner === 'local') return localRunner(settings, scope);
  return (await import('./hadoop/runner.js')).hadoopRunner(settings, scope, targets?.hdfsResult);
}

/** Checks the options, then the outputs, then looks at the tables. */
async function withJob<T>(
  request: Request,
  work: (prepared: Prepared, targets: Targets, settings: Settings, scope: Scope) => Promise<T>,
): Promise<T> {
  checkRequest(request);
  const settings = checkSettings(request);
  const spec =
    request.kind === 'join'
      ? joinSpec(request.inputs.length, request.options, settings)
      : selfJoinSpec(request.options, settings);
  const encodings = spec.tables.map((table) => table.encoding);

  return Scope.run(settings.tempDir, request.options, async (scope) => {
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
    const prepared = await (spec.kind === 'join'
      ? prepareJoin(spec, tables, settings, scope)
      : prepareSelfJoin(spec, tables[0], settings));
    const { inlineBytes, orderedBytes } = settings.tuning;
    for (const [table, { sources }] of tables.entries()) {
      for (const source of sources) await source.sizeUp(table === 0 ? inlineBytes : orderedBytes);
    }
    return work(prepared, targets, settings, scope);
  });
}
