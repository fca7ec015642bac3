// Runs the `suggest` command. It starts no job on any runner: this process samples the tables, wherever they lie.
import { escapeCell } from '../base/escapes.js';
import { Scope } from '../base/scope.js';
import { toByteText } from '../base/text.js';
import { assembled, formatOf } from '../formats/formats.js';
import { CELLS } from '../formats/spelling.js';
import { chainSpec } from '../options/chain-spec.js';
import type { Request } from '../options/options.js';
import { checkSettings } from '../options/settings.js';
import { findInputs, protectedPaths } from '../plan/inputs.js';
import { type OutputPlan, outputOf } from '../plan/outputs.js';
import { type Suggestions, suggestKeys } from '../plan/suggest/suggest-keys.js';
import { flagsFor, percentage, type Suggestion } from '../plan/suggest/suggestion.js';
import type { Target } from '../storage/file-system.js';
import { partEnding } from '../tasks/side-files.js';
import { checkTargets } from './destinations.js';

const COLUMNS = ['left', 'right', 'options', 'left_matched', 'right_matched', 'shape'];

/**
 * Samples two tables, and returns the keys on which they could be joined. The request is that of a join with no key,
 * and has only the options of `suggest`.
 */
export async function runSuggest(request: Extract<Request, { kind: 'join' }>): Promise<Suggestions> {
  const { inputs, options } = request;
  const settings = checkSettings(request);
  const [spec] = chainSpec(inputs, options, settings).steps;
  const { overwrite = false } = settings;
  return Scope.run(settings.tempDir, options, async (scope) => {
    if (settings.runner === 'hadoop') (await import('./hadoop/runner.js')).configureHadoop(settings, scope);
    const tables = await findInputs(inputs, spec.tables, settings, scope);
    const paths = Promise.resolve(protectedPaths(inputs, tables));
    const [target] = (await checkTargets({ channels: [options.output] }, paths, overwrite, scope)).channels;
    const { found, leftTable } = await suggestKeys(tables, spec, settings.memory);
    if (target) await write(found.keys, target, outputOf(leftTable, spec, spec.outputPath, spec.writing), overwrite);
    return found;
  });
}

function rowOf({ left, right, options, leftMatched, rightMatched, shape }: Suggestion): string {
  const cells = [
    left,
    right,
    flagsFor({ ...options, on: undefined }),
    percentage(leftMatched),
    percentage(rightMatched),
    shape,
  ];
  return `${cells.map((cell) => escapeCell(toByteText(cell))).join('\t')}\n`;
}

async function write(keys: Suggestion[], target: Target, plan: OutputPlan, overwrite: boolean): Promise<void> {
  const spec = plan.format(COLUMNS);
  const format = formatOf(spec);
  const output = await target.open(undefined, overwrite, partEnding(spec));
  const file = assembled(output, spec);
  await file.write(format.header(COLUMNS));
  if (keys.length > 0) await file.write(format.writer(CELLS)(Buffer.from(keys.map(rowOf).join(''), 'latin1')));
  await file.close();
  await output.close();
  await output.commit();
}
