import { usageError } from '../base/errors.js';
import { toByteText } from '../base/text.js';
import { parseDelimiter } from '../formats/delimited/delimiter.js';
import type { ColumnRef } from '../rules/columns.js';
import { type CommonOptions, type JoinOptions, OUTPUT_FORMATS } from './options.js';
import { oneOf, type Settings, suggest, wholeNumber } from './settings.js';
import type { TableSpec } from './spec.js';
import { parseNullMarker } from './values.js';

export const parseSkip = (lines: number, option: string): number => wholeNumber(lines, option, 0, 100_000);

export function readOptions(
  options: CommonOptions,
  key: ColumnRef[],
  header: boolean,
  settings: Settings,
): Omit<TableSpec, 'keyIsGiven'> {
  if (options.comment !== undefined && !/^[^\r\n]+$/.test(options.comment)) {
    throw usageError(
      '--comment is empty or holds a line break',
      "Give the text that comment lines start with, such as '#'.",
    );
  }
  return {
    key,
    header,
    delimiter: options.delimiter === undefined ? undefined : parseDelimiter(options.delimiter),
    skip: parseSkip(options.skip ?? 0, '--skip'),
    comment: options.comment === undefined ? undefined : toByteText(options.comment),
    literalQuotes: options.literalQuotes ?? false,
    headerSaid: options.header,
    csvQuotes: options.csvQuotes,
    backslash: options.escape !== undefined && oneOf(options.escape, ['backslash'], '--escape') === 'backslash',
    trim: options.trim,
    edges: false,
    maxRowBytes: settings.maxRowBytes,
    suggest,
  };
}

export function commonSpec(options: CommonOptions & Pick<JoinOptions, 'matchNulls'>) {
  const { trim, ignoreCase, numeric, matchNulls, output, outputFormat, quiet, report } = options;
  return {
    rules: { trim, ignoreCase, numeric, matchNulls },
    nullMarker: options.null === undefined ? undefined : parseNullMarker(options.null),
    outputPath: typeof output === 'string' ? output : undefined,
    outputFormat: outputFormat && oneOf(outputFormat, OUTPUT_FORMATS, '--output-format'),
    diagnose: !quiet || report !== undefined,
  };
}
