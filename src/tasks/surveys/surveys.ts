import type { Question } from '../task-spec.js';
import type { Survey } from './survey.js';

/** The loader of each survey. A survey's module is loaded only when a job needs it. */
const SURVEYS: Record<Question['kind'], () => Survey> = {
  schemas: () => require('./schemas.js').schemaSurvey,
  headers: () => require('./headers.js').headerSurvey,
  'row groups': () => require('./row-groups.js').rowGroupSurvey,
  'row starts': () => require('./row-starts.js').rowStartSurvey,
  'JSON keys': () => require('./json-keys.js').keySurvey,
  width: () => require('./width.js').widthSurvey,
};

export const surveyOf = ({ kind }: Question): Survey => SURVEYS[kind]();
