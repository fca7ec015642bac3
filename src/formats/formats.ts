import { delimitedFormat } from './delimited/format.js';
import type { Format, FormatSpec } from './format.js';
import { innerFormat } from './inner/format.js';

export const formatOf = (spec: FormatSpec): Format =>
  spec.name === 'inner' ? innerFormat : delimitedFormat(spec.dialect);
