// Checks the options that joins, self-joins and diffs all have: the rules for keys, the null marker and the result's
// format.
import { usageError } from '../base/errors.js';
import { parseDelimiter } from '../formats/delimited/delimiter.js';
import type { Grammar } from '../formats/delimited/dialect.js';
import { FORMATS, type FormatName, formatNamed, isTypedName, TYPED_FORMATS } from '../formats/registry.js';
import type { ValueOptions } from '../values/scale.js';
import type { CommonOptions } from './options.js';
import { valueOptions } from './ordered-spec.js';
import { type PlainOptions, plainOptions } from './plain-options.js';
import { OUTPUT_ESCAPES } from './table.js';
import { oneOf, parseNullMarker } from './values.js';

/** What the options say about the result's format. */
export interface Writing extends PlainOptions<'writing'> {
  format?: FormatName;
  delimiter?: string;
  /** How TSV outputs write tabs and line breaks inside cells, as --output-escape sets it. */
  escaping?: Pick<Grammar, 'backslash' | 'quoting'>;
  /** The rows go to the library's caller, instead of a file or a stream. */
  isForCaller?: boolean;
}

/**
 * `comparesKeys` is false if --compare is meant for the columns of --as-of, a range or --right-keep, and not for the
 * key.
 */
export function commonSpec(options: CommonOptions, comparesKeys = true) {
  const { output, quiet, report } = options;
  const outputPath = typeof output === 'string' ? output : undefined;
  return {
    rules: plainOptions('key rules', options),
    keyValues: keyValuesOf(options, comparesKeys),
    nullMarker: options.null === undefined ? undefined : parseNullMarker(options.null),
    outputPath,
    writing: writingOf(options, outputPath),
    diagnose: !quiet || report !== undefined,
  };
}

function keyValuesOf(options: CommonOptions, comparesKeys: boolean): ValueOptions {
  const { compare, timeFormat, timeZone } = valueOptions(options);
  if (!comparesKeys) return { timeFormat, timeZone };
  return { compare: timeFormat === undefined ? compare : 'time', timeFormat, timeZone };
}

function writingOf(options: CommonOptions, path = ''): Writing {
  const { outputFormat, outputDelimiter, outputEscape, bom } = options;
  const format = outputFormat === undefined ? undefined : oneOf(outputFormat, FORMATS, '--output-format');
  const delimiter = outputDelimiter === undefined ? undefined : parseDelimiter(outputDelimiter);
  const named = formatNamed(path);
  if (format && named && format !== named && (isTypedName(format) || isTypedName(named))) {
    throw usageError(`-o ${path} names another format than --output-format ${format}`, 'Leave one of them out.');
  }
  const written = format ?? named;
  if (isTypedName(written) && (delimiter !== undefined || bom)) {
    const option = bom ? '--bom' : '--output-delimiter';
    throw usageError(
      `${option} is for CSV and TSV, and the result is ${TYPED_FORMATS[written].title}`,
      'Leave it out.',
    );
  }
  if (delimiter === ' ') {
    throw usageError(
      'a space would not keep the cells of a result apart',
      'Give --output-delimiter another character, or tab.',
    );
  }
  if (written === 'tsv' && (delimiter ?? '\t') !== '\t') {
    throw usageError('--output-delimiter is not a tab, and the result is TSV', 'Write CSV, or leave it out.');
  }
  const style = outputEscape === undefined ? undefined : oneOf(outputEscape, OUTPUT_ESCAPES, '--output-escape');
  const escaping = style && (style === 'quotes' ? ({ quoting: 'csv' } as const) : { backslash: true });
  return {
    ...plainOptions('writing', options),
    format,
    delimiter,
    escaping,
    isForCaller: options.output === undefined,
  };
}
