// Finds the keys of a table of JSON Lines, and what their values are like.
//
// A mapper whose split starts inside a file does not know its line numbers. So a bad line does not fail the task. It
// becomes part of the answer, and gets its true number as the answers are merged with the counts of the lines before
// it.
import { type Fault, JoinError } from '../../base/errors.js';
import type { RowSizes } from '../../base/tuning.js';
import { surveyReader } from '../../formats/jsonl/sniff.js';
import { type Found, Survey as KeySurvey } from '../../formats/jsonl/survey.js';
import { heartbeat } from '../hadoop-env.js';
import type { Question } from '../task-spec.js';
import type { Survey } from './survey.js';

export interface KeyQuestion extends Question {
  kind: 'JSON keys';
  /** The JSON keys that are already known. Every mapper starts with them, so that all keep track of the same keys. */
  known?: Found;
}

export interface Keys {
  found: Found;
  /** The first error that was found in the table's JSON Lines. No line after it has been read. */
  fault?: Fault;
  /** The last file that was read, and the number of lines that were read in it. */
  file?: string;
  lines: number;
  /**
   * Whether `lines` counts from the first line of `file`. If not, the mappers of earlier splits have counted the lines
   * above.
   */
  isFromTop: boolean;
}

/** Placeholder limits on the size of rows. They are never used, because merging answers reads no rows. */
const NO_SIZES = {} as RowSizes;

function faultOf(error: unknown): Fault {
  if (error instanceof JoinError && error.code === 'BAD_ROW') return error.toJSON();
  throw error;
}

export const keySurvey: Survey<KeyQuestion, Keys> = {
  async answer(question, parts) {
    const survey = new KeySurvey(question);
    if (question.known) survey.merge(question.known);
    const read: Omit<Keys, 'found'> = { lines: 0, isFromTop: false };
    try {
      for await (const { label, reader, startsFile = false } of parts) {
        read.file = label.name;
        read.isFromTop ||= startsFile;
        read.lines = await surveyReader(survey, reader, question, startsFile ? 0 : read.lines, () =>
          heartbeat('finding keys'),
        );
      }
    } catch (error) {
      read.fault = { ...faultOf(error), file: read.file };
    }
    return { ...read, found: survey.found() };
  },

  merge(earlier, later) {
    if (earlier.fault) return earlier;
    const linesAbove = later.isFromTop ? 0 : earlier.lines;
    const [file, lines] = [later.file ?? earlier.file, linesAbove + later.lines];
    const survey = new KeySurvey(NO_SIZES, false);
    let fault = later.fault && { ...later.fault, line: linesAbove + (later.fault.line ?? 0) };
    try {
      for (const { found } of [earlier, later]) survey.merge(found);
    } catch (error) {
      fault ??= { ...faultOf(error), file, line: lines };
    }
    return { found: survey.found(), fault, file, lines, isFromTop: earlier.isFromTop || later.isFromTop };
  },
};
