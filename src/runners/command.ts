import { quote } from 'shlex';

/** A program to spawn. It is built apart from running it, so that --explain can show just what would run. */
export interface Command {
  program: string;
  args: string[];
  env?: Record<string, string>;
}

export function showCommand({ program, args, env = {} }: Command): string {
  const settings = Object.entries(env).map(([name, value]) => `${name}=${quote(value)}`);
  return [...settings, ...[program, ...args].map(quote)].join(' ');
}

/** The build puts every bundle in one folder. */
export const bundlePath = (name: 'mrjoin-map' | 'mrjoin-reduce' | 'worker.js' | 'kernel.wasm'): string =>
  `${__dirname}/${name}`;
