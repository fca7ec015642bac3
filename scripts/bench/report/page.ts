import { readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, totalmem, type } from 'node:os';
import { join } from 'node:path';
import { REPOSITORY } from '../run/programs';

const PAGE = join(REPOSITORY, 'docs/performance.md');

/** What a reader needs to know to compare a run of their own. */
export function describeSetUp(tools: string[], scale: number): string {
  const cores = `${availableParallelism()} cores (${cpus()[0]?.model.trim()})`;
  const machine = `Measured on ${type()} with ${cores} and ${Math.round(totalmem() / 2 ** 30)} GB of memory.`;
  return `${machine}\n${tools.join(', ')}.${scale === 1 ? '' : `\nTables are ${scale} times their usual size.`}`;
}

/** Replaces the text between the section's marker comments. */
export function writeSection(section: 'local' | 'hadoop' | 'sweep', text: string): void {
  const page = readFileSync(PAGE, 'utf8');
  const [opening, closing] = [`<!-- ${section}:start -->`, `<!-- ${section}:end -->`];
  const [start, end] = [page.indexOf(opening), page.indexOf(closing)];
  if (start < 0 || end < start) throw new Error(`${PAGE} needs ${opening} and then ${closing}.`);
  writeFileSync(PAGE, `${page.slice(0, start)}${opening}\n${text}\n${page.slice(end)}`);
}
