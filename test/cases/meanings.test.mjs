// Jobs whose plain reading would silently give something other than what their writer meant.
import { describe } from 'vitest';
import { check } from './check.mjs';

// These matters are settled by the planner, so one strategy is enough.
const ON_ID = 'mrjoin join l.csv r.csv --on id --strategy broadcast';
const withCells = (...cells) => ({
  'l.csv': 'id,limit\n1,20\n',
  'r.csv': `id,v\n${cells.map((cell) => `1,"${cell}"\n`).join('')}`,
});
const MAX = `${ON_ID} --select 'max(v) as m'`;

describe('numbers and times in a local spelling are not ordered as text', () => {
  for (const [cells, remedy] of [
    [['9,5', '100,25'], "replace(x, ',', '.')"],
    [['$9.00', '$1,200.00'], "'[^0-9.-]'"],
    [['9,50 €', '1.200,00 €'], "'[^0-9,-]'"],
    [['9%', '10%'], "'[^0-9.-]'"],
    [['11.12.2023', '01.02.2024'], '--time-format'],
    [['9/1/24', '10/1/24 8:00 AM'], '--time-format'],
    [['5-Jan-2024', 'Feb 1, 2024'], '--time-format'],
    [['Tue, 02 Jan 2024 10:00:00 GMT', '10/Oct/2023:13:55:36 -0700'], '--time-format'],
    [['9:05', '8:00', '10:30'], '--time-format'],
  ]) {
    check(cells.join(' and '), { files: withCells(...cells), run: MAX, error: [remedy, 'v::varchar'] });
  }
  const files = withCells('11.12.2023', '01.02.2024');
  check('in a condition', {
    files,
    run: `${ON_ID} --where "v >= '2024-01-01'" --select v`,
    error: ['"11.12.2023" seems to be a date'],
  });
  check('in any layout, if they meet a date', {
    files: withCells('5 février 2024', '2 mars 2023'),
    run: `${ON_ID} --where "v >= '2024-01-01'"`,
    error: ['seems to be a date'],
  });
  check('unless their layout is given', { files, run: `${MAX} --time-format %d.%m.%Y`, rows: 'm\n01.02.2024\n' });
  check('or a cast asks for it', { files, run: `${ON_ID} --select 'max(v::varchar) as m'`, rows: 'm\n11.12.2023\n' });
  check('versions and codes are text', { files: withCells('1.2.10', '1.2.9', 'A-7'), run: MAX, rows: 'm\nA-7\n' });
  check('a sum says how to read them, and does not advise the try_cast that would lose them all', {
    files: withCells('1.200,50'),
    run: `${ON_ID} --agg 'sum(v)'`,
    error: ['r.csv:2', "replace(regexp_replace(x, '[^0-9,-]', '', 'g'), ',', '.')"],
    lacks: ['try_cast'],
  });
});

describe('a cleaned column is ordered as a column is', () => {
  for (const [cleaning, cells, greatest] of [
    ["replace(v, ',', '.')", ['9,5', '100,25'], '100.25'],
    ["trim(v, '%')", ['9%', '10%'], '10'],
    ["replace(regexp_replace(v, '[^0-9,-]', '', 'g'), ',', '.')", ['9,50 €', '1.200,00 €'], '1200.00'],
  ]) {
    const run = `${ON_ID} --agg "max(${cleaning}) as m" --select m`;
    check(cleaning, { files: withCells(...cells), run, rows: `m\n${greatest}\n` });
  }
  check('so is one that --trim cleans', {
    files: { 'l.csv': 'id, low\n1, 20\n', 'r.csv': 'id, v\n1, 9\n1, 100\n1, 30\n' },
    run: `${ON_ID} --trim --where 'v > low' --select 'count(*) as n, max(v) as m'`,
    rows: 'n,m\n2,100\n',
  });
});

describe('the report has a note', () => {
  check('on numbers that are ordered as text', {
    files: withCells('red', 'big', 'new', '9', '10'),
    run: `${MAX} --where "v not in ('red', 'big', 'new')"`,
    rows: 'm\n9\n',
    says: ['v is ordered as text', '10 comes before 9', 'try_cast(v as double)'],
  });
  check('on a comparison with the text of a null', {
    files: withCells('', 'a'),
    run: `${ON_ID} --where "v = ''" --select v`,
    rows: 'v\n',
    says: ["v never equals ''", 'v is null'],
  });
  check('but none on plain text', {
    files: withCells('b', 'a', '7'),
    run: `${MAX} --left-where "id = '1'"`,
    rows: 'm\nb\n',
    lacks: ['note:'],
  });
});

describe("other tools' habits", () => {
  const files = withCells('5', '7');
  for (const [options, remedy] of [
    ["--where 'v > 2024-01-31'", "'2024-01-31'"],
    ["--group-by limit --agg 'sum(v) as total'", 'Give the aggregates of groups to --select'],
    ["--select 'count(*) n'", 'write: as n'],
    ["--agg 'count(*) filter (where v > 5)'", 'sum(case when'],
    ["--select 'sum(v) over (partition by id)'", 'no window functions'],
  ]) {
    check(options, { files, run: `${ON_ID} ${options}`, error: [remedy] });
  }
  check('groups may be made of a column of --agg', {
    files,
    run: `${ON_ID} --agg 'count(*) as n' --group-by n`,
    rows: 'n,count\n2,1\n',
  });
  check('or of the rows that one has picked', {
    files,
    run: `${ON_ID} --agg 'count(*) as n' --where 'n > 1' --group-by limit`,
    rows: 'limit,count\n20,1\n',
  });
});

describe('a typed table keeps its types when CSV updates it', () => {
  const master = '{"id":1,"n":5,"x":1.5,"ok":true,"s":"a"}\n{"id":2,"n":6,"x":2.5,"ok":true,"s":"b"}\n';
  const run = 'mrjoin join l.jsonl r.csv --on id --update --type full';
  const updated = '{"id":1,"n":7,"x":1.5,"ok":false,"s":"8"}\n{"id":2,"n":6,"x":2.5,"ok":true,"s":"b"}\n';
  const files = { 'l.jsonl': master, 'r.csv': 'id,n,x,ok,s\n1,7,,false,8\n3,,4,,\n' };
  const rows = `${updated}{"id":3,"n":null,"x":4,"ok":null,"s":null}\n`;
  check('in JSON Lines', { files, run, rows });
  check('in Parquet', {
    files,
    run: `${run} -o u.parquet && mrjoin join u.parquet u.parquet --on id --type semi --output-format jsonl`,
    rows,
  });
  check('a decimal and a date, and a decimal widens for more places', {
    files: {
      'm.csv': 'id,a,b,day\n1,1.50,1.50,2024-01-31\n2,2.25,2.25,\n',
      'r.csv': 'id,a,b,day\n2,3,10.125,2024-02-01\n',
    },
    run:
      'mrjoin join m.csv m.csv --on id --sorted --type semi --infer-types -o m.parquet && ' +
      'mrjoin join m.parquet r.csv --on id --update -o u.parquet && ' +
      "mrjoin join u.parquet r.csv --on id --type left --select 'left.a, left.b, left.day + 1 as next' --output-format csv",
    rows: 'a,b,next\n1.50,1.500,2024-02-01\n3.00,10.125,2024-02-02\n',
  });
  check('a timestamp in nanoseconds takes a coarser unit for a year that it cannot hold', {
    files: { 'm.csv': 'id,t\n1,2024-01-31 08:30:00.123456789\n', 'r.csv': 'id,t\n1,9999-12-31 00:00:00\n' },
    run:
      'mrjoin join m.csv m.csv --on id --type semi --infer-types -o m.parquet && ' +
      'mrjoin join m.parquet r.csv --on id --update -o u.parquet && ' +
      "mrjoin join u.parquet r.csv --on id --select 'year(left.t) as y' --output-format csv",
    rows: 'y\n9999\n',
  });
  check('a cell that does not fit makes its column text, and the report says so', {
    files: { 'l.jsonl': master, 'r.csv': 'id,n\n1,many\n' },
    run: `${run} --select id,n --where 'id = 1' --strategy broadcast`,
    rows: '{"id":1,"n":"many"}\n',
    says: ['type is lost in "n"'],
  });
});

check('a typed key is not null because its text is that with which a null travels', {
  files: { 'l.jsonl': '{"k":"\\u0010N","n":1}\n{"k":null,"n":2}\n' },
  run: "mrjoin join l.jsonl l.jsonl --on k --select 'left.n as a, right.n as b'",
  rows: '{"a":1,"b":1}\n',
});
