// Implements SQL's `like` and `ilike`. A pattern is split at each % into stretches, each of which matches a fixed
// number of characters. The first stretch must match at the start of the text, and the last at its end. Each stretch
// between them is matched at its earliest position, which leaves the most room for the rest, so there is no
// backtracking.
import { sameBytes, viewOf } from '../../base/bytes.js';
import type { ByteText } from '../../base/text.js';
import { BOOLEAN } from '../expression.js';
import { eachRow, type Operation, remembering } from '../operation.js';
import { mistake } from '../syntax.js';
import { Vector } from '../vectors.js';
import { afterCharacter, beforeCharacter, findText, withCase } from './characters.js';
import { entry } from './entry.js';
import { changeCase } from './make-text.js';

/** The part of a pattern between two % signs: runs of literal bytes, with undefined for each `_`. */
type Stretch = (DataView | undefined)[];

function stretchesOf(pattern: ByteText, escaper: ByteText): Stretch[] {
  const stretches: (ByteText | undefined)[][] = [[]];
  for (let at = 0; at < pattern.length; at++) {
    const parts = stretches[stretches.length - 1];
    const isEscaped = pattern[at] === escaper && at + 1 < pattern.length;
    const sign = pattern[isEscaped ? ++at : at];
    if (sign === '%' && !isEscaped) stretches.push([]);
    else if (sign === '_' && !isEscaped) parts.push(undefined);
    else parts.push(parts.at(-1) === undefined ? sign : parts.pop() + sign);
  }
  return stretches.map((parts) =>
    parts.map((part) => (part === undefined ? part : viewOf(Buffer.from(part, 'latin1')))),
  );
}

/**
 * Matches one %-free part of a `like` pattern at `start`, and returns where the match ends, or -1 if the text differs.
 */
function afterStretch(stretch: Stretch, view: DataView, start: number, end: number): number {
  let at = start;
  for (const part of stretch) {
    if (at + (part?.byteLength ?? 1) > end || (part && !sameBytes(view, at, part, 0, part.byteLength))) return -1;
    at = part ? at + part.byteLength : afterCharacter(view, at, end);
  }
  return at;
}

/** Searches for one %-free part of a `like` pattern, and returns where its earliest match ends, or -1. */
function afterEarliest(stretch: Stretch, view: DataView, start: number, end: number): number {
  const first = stretch[0];
  for (let at = start; ; at = afterCharacter(view, at, end)) {
    if (first) at = findText(view, at, end, first, 0, first.byteLength);
    const after = at < 0 ? at : afterStretch(stretch, view, at, end);
    if (after >= 0 || at < 0 || at === end) return after;
  }
}

function matches(stretches: Stretch[], view: DataView, start: number, end: number): boolean {
  let at = afterStretch(stretches[0], view, start, end);
  if (stretches.length === 1) return at === end;
  for (let index = 1; index < stretches.length - 1 && at >= 0; index++) {
    at = afterEarliest(stretches[index], view, at, end);
  }
  const last = stretches[stretches.length - 1];
  let from = end;
  for (let index = last.length - 1; index >= 0; index--) {
    if (from <= at || at < 0) return false;
    from -= last[index]?.byteLength ?? from - beforeCharacter(view, at, from);
  }
  return at >= 0 && from >= at && afterStretch(last, view, from, end) === end;
}

const like: Operation = ({ out, args: [text, patterns], expression, batch }) => {
  const ignoresCase = expression.op === 'ilike';
  const [, { op, text: literal = '' }, escaper] = expression.args;
  const compile = remembering((pattern) =>
    stretchesOf(ignoresCase ? withCase(pattern, false) : pattern, escaper?.text ?? ''),
  );
  const fixed = op === 'literal' ? compile(literal) : undefined;
  const subject = ignoresCase ? new Vector('text', batch.capacity) : text;
  return eachRow((row) => {
    if (ignoresCase) changeCase(subject.clear(), text, row, false);
    const stretches = fixed ?? compile(patterns.text(row));
    out.values[row] = Number(matches(stretches, subject.view, subject.starts[row], subject.ends[row]));
  });
};

export const LIKE_OPERATORS = ['like', 'ilike'].map((name) =>
  entry(name, '', {
    takes: ['text', 'text', 'literal'],
    least: 2,
    gives([, , escaper]) {
      if ((escaper?.expression.text?.length ?? 0) <= 1) return BOOLEAN;
      throw mistake(escaper.span, 'an escape is one ASCII character', "Write it as in: like '100!%' escape '!'.");
    },
    run: like,
  }),
);
