import { endingOf } from '../formats/registry.js';

export type ReportFormat = 'json' | 'html' | 'xlsx';

/** The ending of the name that --report gives decides the format. */
export function reportFormatOf(path: unknown): ReportFormat {
  const ending = typeof path === 'string' ? endingOf(path) : '';
  if (ending === 'html' || ending === 'htm') return 'html';
  return ending === 'xlsx' ? 'xlsx' : 'json';
}
