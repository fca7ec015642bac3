// Catches comparisons of text that probably do not do what the user meant, such as ordering `9,5` and `10,5` by bytes.
import { NULL_CELL } from '../base/escapes.js';
import { fromByteText, shown } from '../base/text.js';
import { localFormOf, localValueIn, numberRemedy } from '../values/local-forms.js';
import { isNumber } from '../values/numbers.js';
import { isNullValue } from '../values/values.js';
import { mistake } from './syntax.js';
import { type Context, isLiteral, kindIn, labelOf, sampleOf, type Term } from './terms.js';

/**
 * Checks a text column that is about to be ordered. Numbers or times in a local format, such as `9,5` or `31/01/2024`,
 * are refused. If only some cells are plain numbers and they would be misordered, the report gets a note. `others` are
 * the values that the column is compared with. An ISO date among them shows that the column is meant to hold times.
 */
export async function checkTextOrder(term: Term, context: Context, others: Term[] = []): Promise<void> {
  const cells = await sampleOf(term);
  if (kindIn(cells, context).kind !== 'text') return;
  const label = fromByteText(labelOf(term.span));
  const asText = `To order it by its bytes, write ${label}::varchar.`;
  const meetsDate = others.some(({ expression }) => /^\d{4}-\d\d-\d\d/.test(expression.text ?? ''));
  const isOtherLayout = meetsDate && !cells.some((cell) => /^\d{4}-\d\d/.test(cell));
  const local = localValueIn(cells) ?? (isOtherLayout ? cells.find((cell) => /\d/.test(cell)) : undefined);
  if (local !== undefined) {
    const form = localFormOf(local);
    const remedy =
      form === 'number'
        ? `With x for the column, ${numberRemedy(local)}.`
        : "Give its layout, as in --time-format '%d/%m/%Y' or strptime(x, '%m/%d/%Y %H:%M').";
    const reason = `${shown(local)} seems to be a ${form === 'number' ? form : 'date or a time'}, but it would be ordered as text`;
    throw mistake(term.span, reason, `${remedy} ${asText}`);
  }
  const numbers = cells.filter(isNumber).sort();
  const at = numbers.findIndex((cell, place) => Number(cell) > Number(numbers[place + 1]));
  if (at < 0) return;
  context.note?.(
    `${label} is ordered as text, as most of its first rows are not numbers, so ${numbers[at]} comes before ${numbers[at + 1]}. ` +
      `To compare numbers, write try_cast(${label} as double).`,
  );
}

/** Adds a note to the report if a column of CSV or TSV is compared with a text that stands for null in its file. */
export function noteNullTexts([subject, ...others]: Term[], context: Context): void {
  const { op, nullMarker = NULL_CELL } = subject.expression;
  if (op !== 'column' || nullMarker === NULL_CELL) return;
  const texts = others.filter(isLiteral).flatMap(({ expression }) => expression.text ?? []);
  const text = texts.find((own) => isNullValue(own, nullMarker));
  if (text === undefined) return;
  const label = fromByteText(labelOf(subject.span));
  context.note?.(
    `${label} never equals '${fromByteText(text)}', because such a cell of CSV or TSV is null. To find those cells, write ${label} is null.`,
  );
}
