// A table of no objects shows no columns, but an empty list is no mistake. So it is taken to have its keys.
import { fromByteText } from '../base/text.js';
import type { JoinOptions, Request } from '../options/options.js';
import { isName, parseColumns } from '../rules/columns.js';

/** The names by which the table at this place, through the whole chain, is matched. */
export function keyNames(request: Request, table: number): string[] {
  if (request.kind === 'self-join') return namesIn([request.options.child, request.options.parent]);
  const { inputs, options } = request;
  const steps = options.with ?? [];
  if (table >= inputs.length) return namesOfSide(steps[table - inputs.length], 1, options);
  const later = table === 0 ? steps.flatMap((step) => namesOfSide(step, 0, options)) : [];
  return [...namesOfSide(options, table, options), ...later];
}

function namesOfSide(
  step: Pick<JoinOptions, 'on' | 'leftOn' | 'rightOn' | 'asOf' | 'between' | 'overlaps' | 'rightKeep'>,
  table: number,
  run: JoinOptions,
): string[] {
  const ofSide = (pair: string): string => pair.split('=').at(table === 0 ? 0 : -1) ?? pair;
  const shared = [step.on].flat();
  const key = (table === 0 ? step.leftOn : step.rightOn) ?? shared[table] ?? shared[0];
  const ordered = [step.asOf, step.between, step.overlaps].map((columns) => columns && ofSide(String(columns)));
  const keptBy = table === 0 ? undefined : /^m(?:in|ax):(.+)/s.exec(step.rightKeep ?? run.rightKeep ?? '')?.[1];
  return [...namesIn([key]).map(ofSide), ...namesIn([...ordered, keptBy])].map((name) =>
    name.replace(/^(left|right)\./, ''),
  );
}

const namesIn = (lists: (string | number | undefined)[]): string[] =>
  lists.flatMap((list) => (list ? parseColumns(String(list), 'the key').filter(isName).map(fromByteText) : []));
