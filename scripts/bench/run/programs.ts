import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';

export const REPOSITORY = resolve(__dirname, '../../..');

export function isOnPath(program: string): boolean {
  return (process.env.PATH ?? '').split(delimiter).some((folder) => existsSync(join(folder, program)));
}

/** The first version number that the program prints. */
export function versionOf(program: string, versionArguments: string[]): string {
  const { stdout } = spawnSync(program, versionArguments, { encoding: 'utf8' });
  return /\d+(\.\d+)+/.exec(stdout ?? '')?.[0] ?? '(version unknown)';
}
