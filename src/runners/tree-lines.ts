// Finds the line numbers for an error about a name with two parents, or about a cycle. Nodes keep no line numbers, so
// the table is read again.
import { findByte, TAB, textAt } from '../base/bytes.js';
import { JoinError, type Place } from '../base/errors.js';
import type { ByteText } from '../base/text.js';
import { LineCounter, oneBuffer } from '../formats/blocks.js';
import { Kernel } from '../kernel/kernel.js';
import { scannerOf } from '../operators/table-scanner.js';
import { shownName } from '../operators/tree/faults.js';
import { isTooLargeToRead } from '../plan/cluster.js';
import { expectedSize } from '../plan/inputs.js';
import { tableBlocks } from '../plan/read-table.js';
import { Tally } from '../rules/tally.js';
import { readOf, type StageContext } from './runner.js';

/** Each name of a cycle may take a pass over the table, so only so many are shown, within so many bytes of reading. */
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
    return new JoinError(code, reason, `This row has it as its own parent. ${asRoots}`, first);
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

/** Returns the first rows of a name that have so many different parents. */
async function edgesOf(key: ByteText, count: number, context: StageContext): Promise<Edge[]> {
  const { job } = context;
  const scanner = scannerOf(job, 0, new Tally(job), Kernel.alone());
  const counter = new LineCounter();
  const edges: Edge[] = [];
  for await (const block of tableBlocks(readOf(job, 0, 'finding the name in', context), oneBuffer())) {
    const rows = new Map<ByteText, number>();
    let before = 0;
    counter.enter(block);
    try {
      for (const { count: length, view, keyStarts, keyEnds } of scanner.scan(block)) {
        for (let row = 0; row < length && edges.length + rows.size < count; row++) {
          const tab = findByte(TAB, view, keyStarts[row], keyEnds[row]);
          if (tab - keyStarts[row] !== key.length || view.getUint8(tab - 1) !== key.charCodeAt(key.length - 1))
            continue;
          if (textAt(view, keyStarts[row], tab) !== key) continue;
          const parent = textAt(view, Math.min(tab + 1, keyEnds[row]), keyEnds[row]);
          if (!rows.has(parent) && !edges.some((edge) => edge.parent === parent)) rows.set(parent, before + row);
        }
        before += length;
      }
    } catch (fault) {
      throw counter.locate(fault);
    }
    const { lines } = scanner;
    const lineOf = (rows.size > 0 && scanner.linesOfRows?.(block)) || [];
    for (const [parent, row] of rows) {
      const { file, line } = counter.locate(new JoinError('BAD_ROW', '', '', { line: lineOf[row] })) as Place;
      edges.push({ parent, file, line });
    }
    if (edges.length === count) break;
    counter.leave(lines);
  }
  return edges;
}
