// The entry point of mrjoin-map. With --job it runs a task for the driver, and otherwise it turns rows into lines for
// `sort` and mrjoin-reduce.

import { inTask } from '../hadoop-env.js';
import { checkGrouping, checkShuffleSettings } from '../job-checks.js';
import { fail } from '../main.js';
import type { TaskSpec } from '../task-spec.js';
import { decodeSpec } from '../task-spec.js';
import { FAILURE_LINE } from '../wire.js';
import { mapByHand, withOwnRemedy } from './map-by-hand.js';
import { parseMapOptions } from './options.js';

export async function mapperMain(args: string[]): Promise<void> {
  let spec: TaskSpec | undefined;
  try {
    const { values: options, positionals } = parseMapOptions(args);
    if (options.job === undefined) {
      checkShuffleSettings();
      return await mapByHand(options, positionals);
    }
    spec = decodeSpec(options.job);
    if (spec.task === 'route') checkGrouping();
    await (await import('./map-for-driver.js')).mapForDriver(spec);
  } catch (thrown) {
    const error = await fail('mrjoin-map', spec ? thrown : withOwnRemedy(thrown), spec);
    if (error.code !== 'CLOSED_PIPE' && !inTask() && !process.stdout.isTTY && !spec) {
      process.stdout.on('error', () => {}).write(FAILURE_LINE);
    }
  }
}
