import * as layout from '../layout';
import { closeTag, copyTextElement, isEmptyTag, NAME_SI, openTag, textEnd } from './xml';

/**
 * Copies shared strings into the output, end to end, and lists where each one ends. Returns the start of the first
 * string that it did not take, which may be one with several runs of formatting.
 */
export function scanStrings(from: i32): i32 {
  let at = from;
  let out = layout.OUTPUT;
  let count = 0;
  while (count < layout.MOST_SUMMARIES) {
    const inside = inline.always(openTag(at, NAME_SI));
    const next = isEmptyTag ? 0 : inline.always(closeTag(copyTextElement(inside, out), NAME_SI));
    if (next === 0) break;
    at = next;
    out = textEnd;
    store<i32>(layout.CELLS + 4 * count++, out - layout.OUTPUT);
  }
  store<i32>(layout.COUNT, count);
  store<i32>(layout.OUTPUT_LENGTH, out - layout.OUTPUT);
  return at;
}
