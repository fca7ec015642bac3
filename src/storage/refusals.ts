// The errors that refuse to write an output, which have the same words on every file system.
import { JoinError } from '../base/errors.js';

export const refusal = (file: string, reason: string, remedy: string): JoinError =>
  new JoinError('OUTPUT_REFUSED', reason, remedy, { file });

export const existsError = (file: string): JoinError =>
  refusal(file, 'the output already exists', 'Give --overwrite to replace it, or choose another name.');

export const overlapError = (file: string, input: string): JoinError =>
  refusal(file, `the output is the same as, contains or lies inside the input ${input}`, 'Write it somewhere else.');

export const notJobOutputError = (file: string): JoinError =>
  refusal(file, "this is a folder, and not a job's output", 'Choose another name. It will not be deleted.');
