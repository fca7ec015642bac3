import { usageError } from '../base/errors.js';
import { parseDelimiter } from '../formats/delimited/delimiter.js';
import { FORMATS, type FormatName, formatNamed, isTypedName, TYPED_FORMATS } from '../formats/registry.js';
import type { CommonOptions, JoinOptions } from './options.js';
import { oneOf, parseNullMarker } from './values.js';

/** What the options say about the result's format. */
export interface Writing {
  format?: FormatName;
  delimiter?: string;
  bom?: boolean;
}

export function commonSpec(options: CommonOptions & Pick<JoinOptions, 'matchNulls'>) {
  const { trim, ignoreCase, numeric, matchNulls, output, quiet, report } = options;
  const outputPath = typeof output === 'string' ? output : undefined;
  return {
    rules: { trim, ignoreCase, numeric, matchNulls },
    nullMarker: options.null === undefined ? undefined : parseNullMarker(options.null),
    outputPath,
    writing: writingOf(options, outputPath),
    diagnose: !quiet || report !== undefined,
  };
}

function writingOf({ outputFormat, outputDelimiter, bom }: CommonOptions, path = ''): Writing {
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
    throw usageError('a space would not keep the cells of a result apart', 'Give --output-delimiter a sign, or tab.');
  }
  if (written === 'tsv' && (delimiter ?? '\t') !== '\t') {
    throw usageError('--output-delimiter is not a tab, and the result is TSV', 'Write CSV, or leave it out.');
  }
  return { format, delimiter, bom };
}
