// Two snapshots of one table, each in its own random order. Of every hundred ids, one is removed, one is added and one
// has a changed cell.
import { Random } from './random';
import { csvTable, MILLION, scaled, type Table } from './tables';
import { city, csvPersonName, email } from './text';

const COLUMNS = ['id', 'name', 'email', 'city', 'plan', 'seats', 'balance', 'joined', 'active'];
const PLANS = ['free', 'starter', 'team', 'business', 'enterprise'];
const [REMOVED, ADDED, CHANGED] = [0, 1, 2];

const twoDigits = (number: number): string => String(number).padStart(2, '0');

/** A row's cells follow from its id alone, so neither snapshot has to be held while the other is made. */
function rowOf(id: number, isNew: boolean): string | undefined {
  const random = new Random(Math.imul(id, 0x9e3779b1));
  const fate = random.below(100);
  if (fate === (isNew ? REMOVED : ADDED)) return undefined;
  const cells = [
    id,
    csvPersonName(random),
    email(random),
    city(random),
    random.pick(PLANS),
    1 + random.below(200),
    `${random.below(10_000)}.${twoDigits(random.below(100))}`,
    `${2010 + random.below(15)}-${twoDigits(1 + random.below(12))}-${twoDigits(1 + random.below(28))}`,
    random.below(4) > 0,
  ];
  if (isNew && fate === CHANGED) {
    const column = 2 + random.below(5);
    cells[column] = `1${cells[column]}`;
  }
  return cells.join(',');
}

function snapshot(file: string, rows: number, isNew: boolean): Table {
  return csvTable(file, COLUMNS, function* (scale) {
    for (const id of new Random(isNew ? 41 : 40).shuffledIds(scaled(rows, scale))) {
      const row = rowOf(id, isNew);
      if (row !== undefined) yield row;
    }
  });
}

export type Snapshots = [old: Table, new: Table];

const snapshotsOf = (prefix: string, rows: number): Snapshots => [
  snapshot(`${prefix}old-accounts.csv`, rows, false),
  snapshot(`${prefix}new-accounts.csv`, rows, true),
];

export const accounts = snapshotsOf('', 3 * MILLION);
export const manyAccounts = snapshotsOf('many-', 30 * MILLION);
