// Turns a join's options into a list of steps, one for each --with. A join without --with is a chain of one step.

import { usageError } from '../base/errors.js';
import { type ByteText, quoted, toByteText } from '../base/text.js';
import { MOST_TABLES } from '../kernel/regions/hash.js';
import { nameIn, nameOfTable, splitQualifier, splitRenaming, type TableNames } from '../rules/column-items.js';
import { type ColumnRef, columnsNamed, isName, looseName } from '../rules/columns.js';
import { SCORE } from '../rules/plan-values.js';
import { distinctTableNames } from '../rules/table-prefixes.js';
import { isGlob } from '../storage/names.js';
import { formsByName } from './check-request.js';
import { columnsOfItem } from './expressions.js';
import { camelCase } from './forms.js';
import { checkFuzzyOptions } from './fuzzy-spec.js';
import { joinSpec } from './join-spec.js';
import type { Input, JoinOptions, StepOptions } from './options.js';
import { checkOrderedOptions } from './ordered-spec.js';
import type { Settings } from './settings.js';
import type { ChainSpec, JoinSpec } from './spec.js';
import { inStep, newTables, stepNumber } from './steps.js';

const MADE_UP_NAME = /^the (?:\S+ )*(?:array|iterable|stream|buffer|job)(?: of step \d+)?$/;

export function chainSpec(inputs: Input[], options: JoinOptions, settings: Settings): ChainSpec {
  const { with: withs = [], ...before } = options;
  const hasFirstJoin = inputs.length !== 1 || withs.length === 0;
  checkCounts(inputs, withs.length, hasFirstJoin);
  const aliases = aliasesOf([
    ...inputs.map((_, table) => (table === inputs.length - 1 ? before.as : undefined)),
    ...withs.map((step) => step.as),
  ]);
  const paths = [...inputs, ...withs.map(({ table }) => table)].map(pathOf);
  const given = paths.map((path, table) => aliases[table] ?? nameOfTable(path));
  // The library makes up names such as "the left array" for messages. Those are not used as prefixes of columns.
  const ownNames = given.map((name, table) => aliases[table] ?? (MADE_UP_NAME.test(paths[table]) ? undefined : name));
  const names = options.prefixTables
    ? distinctTableNames(
        ownNames,
        paths.map((path) => path.replace(MADE_UP_NAME, '')),
      )
    : given;
  const naming = { names, isChain: withs.length + Number(hasFirstJoin) > 1 };

  const steps = hasFirstJoin ? [joinSpec(inputs.length, before, settings, naming, 1)] : [];
  for (const [index, step] of withs.entries()) {
    const spec = inStep(stepNumber(inputs.length, index), step.table, () => {
      const own = joinSpec(2, optionsOfStep(before, step, steps.length === 0), settings, naming, inputs.length + index);
      checkHasKey(own);
      checkFuzzyOptions(step, [own]);
      checkOrderedOptions(step, [own.ordered], own.keep?.column !== undefined);
      return own;
    });
    steps.push(spec);
  }
  checkFuzzyOptions(before, steps);
  const keepsByValue = steps.some(({ keep }) => keep?.column !== undefined);
  checkOrderedOptions(
    before,
    steps.map(({ ordered }) => ordered),
    keepsByValue,
  );
  // If some step has --as-of, a range or --right-keep min: or max:, an inherited --compare is meant for that step's
  // values. It must not change how the other steps compare their keys.
  const ordersValues = keepsByValue || steps.some(({ ordered }) => ordered);
  for (const [number, { keyValues }] of steps.entries()) {
    const own = withs[number - Number(hasFirstJoin)];
    if (ordersValues && (own?.compare ?? own?.timeFormat) === undefined) keyValues.compare = undefined;
  }
  return {
    steps: withImpliedHeaders(steps, naming),
    naming,
    aliases,
    firstWith: withs.length > 0 ? Number(hasFirstJoin) : undefined,
  };
}

/** Each step of a chain has its own WebAssembly memory, and a process has address space for only a limited number. */
const MOST_STEPS = 20;

function checkCounts(inputs: Input[], withs: number, hasFirstJoin: boolean): void {
  const count = inputs.length + withs;
  const steps = withs + Number(hasFirstJoin);
  if (steps > MOST_STEPS) {
    throw usageError(
      `a chain has up to ${MOST_STEPS} steps, and this has ${steps}`,
      `Up to ${MOST_TABLES} tables that share one key join in one step: name them all before the first --with.`,
    );
  }
  if (count >= 2 && count <= MOST_TABLES) return;
  const remedy =
    count > MOST_TABLES
      ? `Join them in groups of ${MOST_TABLES}, and then join the results. If the files are parts of one table, name their folder instead.`
      : count === 1 && isGlob(pathOf(inputs[0]))
        ? 'A glob in quotes is one table, with the rows of all its files. To join the files to each other, leave the quotes out.'
        : 'Name a left and a right table. A folder or a quoted glob is one table, however many files it has.';
  throw usageError(`a join takes 2 to ${MOST_TABLES} tables, and got ${count}`, remedy);
}

const pathOf = (input: Input): ByteText =>
  toByteText(String(typeof input === 'string' ? input : (Object(input).name ?? '')));

function aliasesOf(given: (string | undefined)[]): (ByteText | undefined)[] {
  const aliases = given.map((alias) => alias && toByteText(alias));
  for (const [table, alias] of aliases.entries()) {
    if (alias === undefined) continue;
    const refuse = (reason: string) =>
      usageError(`--as ${quoted(`${given[table]}`)} ${reason}`, 'Choose another name.');
    if (!/^[^\0-\x1f,="*]+$/.test(alias) || alias.trim() === '') throw refuse('is empty, or holds one of , = " *');
    if (aliases.slice(0, table).some((other) => other && looseName(other) === looseName(alias))) {
      throw refuse('is given for two tables');
    }
    const [place] = splitQualifier(`${alias}.1`, { names: [], isChain: false })?.tables ?? [table];
    if (place !== table && aliases.length === 2) throw refuse('already means the other table in --select');
  }
  return aliases;
}

/**
 * Merges the options given before the first --with, as defaults, with those of one step. An input option that is given
 * in the step, such as --skip, becomes its --right- form, as it describes only the step's own table.
 */
function optionsOfStep(before: JoinOptions, { table: _, ...own }: StepOptions, isFirst: boolean): JoinOptions {
  const forms = formsByName('join');
  const inherited = Object.entries(before).filter(([name]) => {
    const { inStep, option, side } = forms.get(name) ?? {};
    // The --left- input options describe the chain's first table, so they must not reach a later step's left side.
    return inStep ? option?.step === 'inherited' : isFirst || side !== 'left';
  });
  const given = Object.entries(own).filter(([, value]) => value !== undefined);
  const forRight = given.map(([name, value]) => {
    const form = forms.get(name);
    const readsTable = form?.option.sides && !form.side && name !== 'on';
    return [readsTable ? camelCase(`right-${form.name}`) : name, value];
  });
  const ofRight = given.filter(([name]) => forms.get(name)?.side === 'right');
  return Object.fromEntries([...inherited, ...forRight, ...ofRight]);
}

function checkHasKey({ tables, ordered, fuzzy, isCross }: JoinSpec): void {
  if (ordered || fuzzy || isCross || tables.every(({ keyIsGiven }) => keyIsGiven)) return;
  throw usageError(
    tables.some(({ keyIsGiven }) => keyIsGiven) ? 'this step has a key for only one side' : 'this step has no key',
    'Give --on COLUMN or --on LEFT=RIGHT after its --with.',
  );
}

/**
 * If any option names a column that can only come from a header line, marks every table as having a header. Tables for
 * which an option says otherwise are left alone.
 */
function withImpliedHeaders(steps: JoinSpec[], naming: TableNames): JoinSpec[] {
  const tables = steps.flatMap((step, number) => newTables(step.tables, number));
  const [{ select = [], drop = [], indicator }] = steps;
  const newNames = select.flatMap((item) => (isName(item) && splitRenaming(item)?.name) || []);
  const madeNames = [indicator, ...steps.flatMap(({ agg = [] }) => agg.map(({ name }) => name))];
  if (steps.some(({ fuzzy }) => fuzzy)) madeNames.push(SCORE);
  const isFromHeader = (item: ColumnRef): boolean => {
    const { name, table } = nameIn(item, naming) ?? {};
    const candidates = tables.filter((_, index) => (table ?? index) === index);
    const isGiven = candidates.some(({ names = [] }) => name !== undefined && columnsNamed(name, names).length > 0);
    return name !== undefined && !madeNames.includes(name) && !isGiven;
  };
  const needsHeader = (item: ColumnRef): boolean => isFromHeader(item) && columnsOfItem(item).some(isFromHeader);
  const mentioned = steps.flatMap(({ tables, keep, ordered, fuzzy, mentioned }, number) => [
    ...(number > 0 ? tables[0].key : []),
    ...(keep?.columns ?? []),
    ...((ordered ?? fuzzy)?.columns.flat() ?? []),
    ...mentioned.filter((column) => !isName(column) || !newNames.includes(column)),
  ]);
  const hasNamedKey = tables.some(({ key, names }) => !names && key.some(isName));
  if (!hasNamedKey && ![...select, ...drop, ...mentioned].some(needsHeader)) return steps;
  return steps.map((step) => ({ ...step, tables: step.tables.map(withHeaderImplied) }));
}

export const withHeaderImplied = (table: JoinSpec['tables'][number]): JoinSpec['tables'][number] =>
  !table.header && table.headerSaid === undefined ? { ...table, header: true, headerIsImplied: true } : table;
