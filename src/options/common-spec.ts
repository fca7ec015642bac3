import type { CommonOptions, JoinOptions } from './options.js';
import { OUTPUT_FORMATS } from './table.js';
import { oneOf, parseNullMarker } from './values.js';

export function commonSpec(options: CommonOptions & Pick<JoinOptions, 'matchNulls'>) {
  const { trim, ignoreCase, numeric, matchNulls, output, outputFormat, quiet, report } = options;
  return {
    rules: { trim, ignoreCase, numeric, matchNulls },
    nullMarker: options.null === undefined ? undefined : parseNullMarker(options.null),
    outputPath: typeof output === 'string' ? output : undefined,
    outputFormat: outputFormat === undefined ? undefined : oneOf(outputFormat, OUTPUT_FORMATS, '--output-format'),
    diagnose: !quiet || report !== undefined,
  };
}
