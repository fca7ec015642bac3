// Saves the bytecode of just the functions that small joins call, so that the rest costs nothing as the command starts.
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { devNull } from 'node:os';
import { resolve } from 'node:path';
import { BYTECODE_FILE, DRIVER_FILE, loadDriver } from '../../src/cli/launch';

const SMALL_JOINS = [
  ['docs/examples/users.tsv', 'docs/examples/posts.tsv'],
  ['docs/examples/orders.csv', 'docs/examples/customers.tsv', '--on', 'customer=id'],
];

export async function saveBytecode(folder: string): Promise<void> {
  const path = resolve(folder, DRIVER_FILE);
  const text = readFileSync(path);
  const { script, cliMain } = loadDriver(resolve(folder), text, createRequire(path));
  for (const args of SMALL_JOINS) await cliMain(['join', ...args, '--quiet', '-o', devNull, '--report', devNull]);
  writeFileSync(resolve(folder, BYTECODE_FILE), Buffer.concat([text, script.createCachedData()]));
}
