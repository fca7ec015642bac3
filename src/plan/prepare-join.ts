// Makes the job of each step of a join. The steps are prepared from the last to the first, so that each gives only the
// columns that a later one wants.

import { BETWEEN_FIELDS } from '../base/escapes.js';
import type { Scope } from '../base/scope.js';
import { sum } from '../base/sum.js';
import type { ByteText } from '../base/text.js';
import { type FormatSpec, INNER } from '../formats/format.js';
import type { JobTable, JoinJob } from '../operators/job.js';
import type { Settings } from '../options/settings.js';
import type { ChainSpec } from '../options/spec.js';
import { newTables } from '../options/steps.js';
import { givesLeftAlone } from '../rules/join-types.js';
import { wholeRow } from '../rules/layout.js';
import type { PlanValue } from '../rules/plan-values.js';
import type { GroupedResult } from './aggregates/grouped-result.js';
import { bindSelect, bindWhere, isGrouped } from './bind-result.js';
import { bindSteps } from './bind-steps.js';
import { type BoundChain, rightTablesOf } from './bound-chain.js';
import { joinCondition, tableLabels } from './condition.js';
import type { Formula } from './formulas.js';
import { planFuzzy } from './fuzzy-score.js';
import type { TableInput } from './inputs.js';
import { checkTimeOptions } from './key-parts.js';
import { type OutputPlan, outputOf } from './outputs.js';
import type { TableReading } from './plan-reading.js';
import { cellSourcesOf, planReading } from './plan-reading.js';
import { planRows } from './plan-rows.js';
import { prepareKeys } from './prepare-keys.js';
import { prepareUnmatched } from './prepare-unmatched.js';
import { expectedRows, type Prepared, type PreparedTable, withSizes } from './prepared.js';
import { tableToFilter } from './push-down.js';
import { typesOf } from './result-types.js';
import type { SniffedTable } from './sniffed.js';
import type { WantedField } from './wanted-fields.js';
import { emptyRowIn, fieldIn, plainCell, withResultColumn } from './wanted-fields.js';

type PreparedStep = Prepared<JoinJob>;

/** The columns of a join's result. `names` is absent if the result is the whole rows of tables with no header. */
interface Columns {
  values: PlanValue[];
  names?: ByteText[];
  hasHeader: boolean;
  /** The plan of a grouped result. If it is set, `values` are the columns that the groups are computed from. */
  grouped?: GroupedResult;
}

/**
 * Prepares the job of each step. With `givesCells`, the result's rows go to a program that uses the library, and not to
 * a file.
 */
export async function prepareJoin(
  chain: ChainSpec,
  inputs: TableInput[],
  settings: Settings,
  givesCells: boolean,
  scope: Scope,
): Promise<PreparedStep[]> {
  const [spec] = chain.steps;
  const { maxRowBytes, tuning } = settings;
  const reading = { rules: spec.rules, maxRowBytes, tuning };
  const resultOf = (first: SniffedTable) => outputOf(first, spec, spec.outputPath, spec.writing, givesCells);
  const bound = await bindSteps(chain, inputs, (first) => resultOf(first).isTyped, reading, scope);
  const preparer = new Preparer(chain, bound, resultOf(bound.tables[0].sniffed), settings, scope);
  return preparer.prepare();
}

class Preparer {
  private readonly labels: string[];
  /** For each table, the conditions that are applied as it is scanned. */
  private readonly filters: Formula[][];
  /** The conditions of --where that are applied to the finished rows. */
  private readonly lastConditions: Formula[] = [];

  constructor(
    chain: ChainSpec,
    private readonly bound: BoundChain,
    private readonly result: OutputPlan,
    private readonly settings: Settings,
    private readonly scope: Scope,
  ) {
    this.labels = tableLabels(
      bound.tables.map(({ input }) => input),
      chain.aliases,
    );
    this.filters = bound.filters.map((own) => [...own]);
  }

  async prepare(): Promise<PreparedStep[]> {
    const { steps } = this.bound;
    const columns = await this.resultColumns();
    await this.placeConditions();
    const prepared: PreparedStep[] = [];
    const { fill } = steps[0].spec;
    const mayPassThrough = this.result.isTyped && fill === undefined;
    let wanted = columns.grouped?.fieldsFor(this.lastConditions.splice(0)) ?? [
      fieldIn(this.result, mayPassThrough ? columns.values.map(withResultColumn) : columns.values, fill),
    ];
    for (let number = steps.length - 1; number >= 0; number--) {
      const { step, leftFields } = await this.prepareStep(
        number,
        wanted,
        number === steps.length - 1 ? columns : undefined,
      );
      prepared.unshift(step);
      wanted = leftFields;
    }
    checkTimeOptions(
      steps.map(({ spec }) => spec),
      prepared.flatMap(({ job }) => job.rules.parts ?? []),
      this.bound.formulas.areInUse,
    );
    return withSizesOfResults(prepared);
  }

  private async placeConditions(): Promise<void> {
    const { columns, steps, formulas } = this.bound;
    for (const condition of columns ? await bindWhere(columns, steps[0].spec, formulas) : []) {
      const table = tableToFilter(condition, steps);
      (table === undefined ? this.lastConditions : this.filters[table]).push(condition);
    }
  }

  private async resultColumns(): Promise<Columns> {
    const { columns, steps, tables } = this.bound;
    const inResult = [0, ...steps.flatMap((step) => (givesLeftAlone(step.spec.type) ? [] : rightTablesOf(step)))];
    if (!columns) return { values: inResult.map(wholeRow), hasHeader: false };
    const hasNames = inResult.some((table) => tables[table].sniffed.names);
    if (isGrouped(columns, steps[0].spec)) {
      const { prepareGroupedResult } = await import('./aggregates/grouped-result.js');
      const grouped = await prepareGroupedResult(this.bound, this.result, this.settings.sorted);
      return { values: grouped.inputs, names: grouped.names, hasHeader: grouped.isRenamed || hasNames, grouped };
    }
    const computed = await bindSelect(columns, steps[0].spec, this.bound.formulas);
    const { isRenamed, ...shaped } = columns.shaped(steps[0].spec, this.result.ignoresCase, computed);
    return { ...shaped, hasHeader: isRenamed || hasNames || Boolean(steps[0].spec.prefixTables) };
  }

  /**
   * Prepares one step, and also returns the fields that the previous step has to give it. `result` is given only for
   * the last step.
   */
  private async prepareStep(number: number, wanted: WantedField[], result?: Columns) {
    const { tables: sources, steps, formulas } = this.bound;
    const bound = steps[number];
    const { spec, keys, left } = bound;
    const { maxRowBytes, tuning, sorted } = this.settings;
    const { parts, keeps } = await prepareKeys(bound, this.bound, this.labels);
    const grouped = result?.grouped;
    const ranked = Boolean(result) && sorted && !grouped;
    const reading = { maxRowBytes, tuning, rules: { ...spec.rules, parts, ranked } };
    const numbers = [0, ...rightTablesOf(bound)];
    const isCarried = (input: number): boolean => input === 0 && left !== undefined;

    // A row's first fields are the cells that the join compares. The output's fields follow, and last the copy for a
    // file of unmatched rows.
    const fields = numbers.map((_, input) => [...bound.orderedValues[input], ...bound.keptBy[input]].map(plainCell));
    const { spelling, nullMarker } = this.result;
    const ending = result ? { emptyRow: grouped ? undefined : emptyRowIn(spelling) } : undefined;
    const scores: WantedField[] = [];
    const conditions = result ? this.lastConditions : [];
    const { pieces, finish, update, inputs } = planRows(
      wanted,
      { number, bound, conditions, ending },
      [...fields, scores],
      formulas,
    );
    const withAggregates = bound.aggregates?.takeFields(fields[1], bound, sources);
    const unmatched = await prepareUnmatched(bound, this.bound, fields, reading, this.scope);

    const tables: JobTable[] = [];
    const reads: TableReading[] = [];
    for (const [input, table] of numbers.entries()) {
      const { unique, unmatchedPath, isSampled } = spec.tables[input];
      const keep = keeps[input];
      const name = isCarried(input) ? resultName(number) : sources[table].input.name;
      const wants = {
        key: keys[input],
        fields: fields[input],
        conditions: isCarried(input) ? [] : this.filters[table],
      };
      reads.push(await planReading(isCarried(input) ? undefined : sources[table], wants, formulas));
      tables.push({
        ...reads[input].table,
        keep,
        unique: unique && !keep && !spec.ordered ? name : undefined,
        saveUnmatched: unmatchedPath !== undefined || Boolean(isSampled),
        ...(isSampled && { samplesUnmatched: unmatchedPath === undefined ? 'only' : 'too' }),
        updates: input > 0 && spec.update,
      });
    }
    const isFinished = finish ?? update;
    const layout = {
      pieces,
      delimiter: isFinished ? BETWEEN_FIELDS : spelling.delimiter,
      fieldCounts: (givesLeftAlone(spec.type) ? tables.slice(0, 1) : tables).map((table) => table.fields.length),
      emptyRow: isFinished ? undefined : ending?.emptyRow,
    };
    const types = grouped?.types ?? (result?.names && typesOf(result.values, this.bound));
    const format: FormatSpec = result ? this.result.format(result.names, types) : INNER;
    const outputs = [format, ...unmatched.map((own) => own.format)];
    const { ordering, valueSources } = spec.ordered
      ? await (await import('./prepare-ordered.js')).prepareOrdering(bound, spec.ordered, sources, formulas)
      : {};
    const step: PreparedStep = {
      valueSources,
      filteredEarly: spec.isCross
        ? []
        : [...numbers.keys()].filter((input) => !isCarried(input) && this.isFilteredEarly(numbers[input])),
      cellSources: [
        grouped?.inputs ?? inputs,
        isCarried(0) ? reads[0].inputs : [],
        ...(spec.fuzzy ? bound.orderedValues : []),
      ].flatMap((own) => cellSourcesOf(own, sources)),
      job: {
        ...reading,
        kind: 'join',
        type: spec.type,
        tables,
        layout,
        ordering,
        fuzzy: spec.fuzzy && planFuzzy(spec.fuzzy, bound.orderedValues, scores, formulas),
        oneToOne: spec.oneToOne,
        update,
        finish,
        groupings: grouped && [grouped.grouping],
        spelling,
        outputs,
        diagnose: spec.diagnose,
      },
      tables: numbers.map((table, input) =>
        isCarried(input)
          ? { name: resultName(number), sources: [], rowBytes: 0, scannedBytes: 0 }
          : withSizes(sources[table].input, sources[table].sniffed, reads[input].scan),
      ),
      headers: [result?.hasHeader ? result.names : undefined, ...unmatched.map(({ names }) => names)],
      nullMarker,
      condition: joinCondition(bound, this.labels, sources, ordering?.condition),
      filters: {
        tables: numbers.map((table, input) => (isCarried(input) ? [] : this.filters[table].map(({ text }) => text))),
        result: result ? this.lastConditions.map(({ text }) => text) : [],
      },
      notes: [...new Set(newTables(numbers, number).flatMap((table) => sources[table].sniffed.notes))],
    };
    return { step: withAggregates?.(step) ?? step, leftFields: reads[0].asked };
  }

  private isFilteredEarly(table: number): boolean {
    return this.filters[table].length > this.bound.filters[table].length;
  }
}

const resultName = (steps: number): string => `the result of step ${steps}`;

/** Gives each later step's left table the size that the result of the step before is expected to have. */
export function withSizesOfResults(steps: PreparedStep[]): PreparedStep[] {
  for (const [number, { tables }] of steps.entries()) {
    if (number > 0) tables[0] = { ...tables[0], ...sizeOfResult(steps[number - 1].tables) };
  }
  return steps;
}

/**
 * Estimates the size of a step's result. Most joins look rows up in a smaller table, and so have as many rows as the
 * larger one.
 */
function sizeOfResult(tables: PreparedTable[]) {
  const rowBytes = sum(tables.map(({ scannedBytes }) => scannedBytes));
  return { rowBytes, scannedBytes: rowBytes, textSize: rowBytes * Math.max(...tables.map(expectedRows)) };
}
