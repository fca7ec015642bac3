// Finds the most cells that any row has, in a table without a header.
import { LineCounter, oneBuffer } from '../../formats/blocks.js';
import type { Reading, Scan } from '../../formats/format.js';
import { formatOf } from '../../formats/formats.js';
import { Kernel } from '../../kernel/kernel.js';
import { noFindings } from '../../rules/counts.js';
import type { Question } from '../task-spec.js';
import type { Survey } from './survey.js';

export interface WidthQuestion extends Question, Reading {
  kind: 'width';
  scan: Scan;
}

export const widthSurvey: Survey<WidthQuestion, number> = {
  async answer(question, parts) {
    const format = formatOf(question.scan.format);
    const scanner = format.scanner(question.scan, question, noFindings(), Kernel.withOwnHeap());
    const [allocate, lines] = [oneBuffer(), new LineCounter()];
    for await (const { reader, ...part } of parts) {
      for await (const block of format.blocks(reader, question, { ...part, allocate })) {
        lines.enter(block);
        try {
          for (const _ of scanner.scan(block));
        } catch (error) {
          throw lines.locate(error);
        }
        lines.leave(scanner.lines);
      }
    }
    return scanner.widest;
  },
  merge: Math.max,
};
