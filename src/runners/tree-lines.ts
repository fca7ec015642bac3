// Finds the line numbers for an error about a name with two parents, or about a cycle. Nodes keep no line numbers, so
// the table is read again.
import { findByte, TAB, textAt } from '../base/bytes.js';
import { JoinError, type Place } from '../base/errors.js';
import type { Rows } from '../base/rows.js';
import type { ByteText } from '../base/text.js';
import { shownName } from '../operators/tree/faults.js';
import { isTooLargeToRead } from '../plan/cluster.js';
import { expectedSize } from '../plan/inputs.js';
import { placesOfRows } from './find-rows.js';
import type { StageContext } from './runner.js';

/**
 * An error shows at most this many names of a cycle, and reads at most this many bytes to find them, as each name may
 * take a pass over the table.
 */
const MOST_NAMES = 8;
const MOST_BYTES = 1 << 30;

interface Edge extends Place {
  /** The parent's name. It is empty for a root. */
  parent: ByteText;
}

export async function withLinesOfName(error: JoinError, context: StageContext): Promise<JoinError> {
  const { code, reason, remedy, repeat } = error;
  if (!repeat || isTooLargeToRead(context.tables[0])) return error;
  const name = (key: ByteText): string => shownName(key, context.job.rules);
  const edges = await edgesOf(repeat.key, code === 'REPEATED_KEY' ? 2 : 1, context);
  const [first] = edges;
  if (!first) return error;
  const isOneFile = context.tables[0].sources.length === 1;
  const at = ({ file, line }: Place): string => (isOneFile ? `line ${line}` : `${file}:${line}`);

  if (code === 'REPEATED_KEY') {
    const parents = edges.map((edge) => `${edge.parent === '' ? 'none' : name(edge.parent)} (${at(edge)})`);
    return new JoinError(code, reason, `Its parents are ${parents.join(' and ')}.\n  ${remedy}`, edges.at(-1));
  }
  if (first.parent === repeat.key) {
    const asRoots = "If that marks a root, make it null, as in --parent 'nullif(manager, id)'.";
    return new JoinError(code, reason, `This row gives the name as its own parent. ${asRoots}`, first);
  }
  const most = Math.min(MOST_NAMES, MOST_BYTES / expectedSize(context.tables[0]));
  let last = first;
  const steps = [`${name(repeat.key)} (${at(first)})`];
  while (last.parent !== repeat.key && steps.length < most) {
    const [next] = await edgesOf(last.parent, 1, context);
    if (!next) break;
    steps.push(`${name(last.parent)} (${at(next)})`);
    last = next;
  }
  const end = last.parent === repeat.key ? [] : [name(last.parent), '…'];
  return new JoinError(
    code,
    reason,
    `The cycle is ${[...steps, ...end, name(repeat.key)].join(' → ')}.\n  ${remedy}`,
    first,
  );
}

/**
 * Finds the first rows in which the name `key` is the child, one row for each different parent, and stops at `count`
 * rows.
 */
async function edgesOf(key: ByteText, count: number, context: StageContext): Promise<Edge[]> {
  const parents: ByteText[] = [];
  const isWanted = ({ view, keyStarts, keyEnds }: Rows, row: number): boolean => {
    if (parents.length === count) return false;
    const tab = findByte(TAB, view, keyStarts[row], keyEnds[row]);
    if (tab - keyStarts[row] !== key.length || view.getUint8(tab - 1) !== key.charCodeAt(key.length - 1)) return false;
    if (textAt(view, keyStarts[row], tab) !== key) return false;
    const parent = textAt(view, Math.min(tab + 1, keyEnds[row]), keyEnds[row]);
    if (parents.includes(parent)) return false;
    parents.push(parent);
    return true;
  };
  const places = await placesOfRows({ table: 0, phase: 'finding the name in', enough: count, isWanted }, context);
  return places.map((place, index) => ({ ...place, parent: parents[index] }));
}
