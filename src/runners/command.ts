import { quote } from 'shlex';
import type { Command } from '../base/spawn.js';

export type { Command };

export function showCommand({ program, args, env = {} }: Command): string {
  const settings = Object.entries(env).map(([name, value]) => `${name}=${quote(value)}`);
  return [...settings, ...[program, ...args].map(quote)].join(' ');
}

/** Returns the path of one of the program's bundles, which the build puts in one folder. */
export const bundlePath = (name: 'mrjoin-map' | 'mrjoin-reduce' | 'worker.js'): string => `${__dirname}/${name}`;
