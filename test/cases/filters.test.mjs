// Conditions, computed keys and columns, updates and cross joins, as the command takes them.
import { describe, expect, test } from 'vitest';
import { expectSameJob, site } from '../runners/hadoop/site.mjs';
import { lines } from '../support/library.mjs';
import { check } from './check.mjs';

const STATES = { 'l.csv': 'id,qty\n1,3\n2,10\n3,9\n', 'r.csv': 'id,state\n1,open\n2,shut\n4,open\n' };
const states = (why, { files, ...rest }) => check(why, { files: { ...STATES, ...files }, ...rest });
const ON_ID = 'mrjoin join l.csv r.csv --on id';

describe('conditions', () => {
  check('text is a number beside a number, arithmetic is exact, and a null fails a condition', {
    files: { 'l.csv': 'sku,qty\na,3\nb,10\nc,9\nd,\n', 'r.csv': 'sku,price\na,1.10\nb,0.07\nc,2.00\nd,1.00\n' },
    run: "mrjoin join l.csv r.csv --on sku --where 'qty != 9' --select 'sku, qty * price as cost'",
    rows: 'sku,cost\na,3.30\nb,0.70\n',
  });
  states("--right-where keeps a left join's rows", {
    run: `${ON_ID} --type left --right-where "state = 'open'" --select left.id,state`,
    rows: 'id,state\n1,open\n2,\n3,\n',
  });
  states('--where does not', {
    run: `${ON_ID} --type left --where "state = 'open'" --select left.id,state`,
    rows: 'id,state\n1,open\n',
  });
  states('--where finds the rows with no partner, whatever --fill shows in them', {
    run: `${ON_ID} --type left --where 'right.id is null' --fill none --select left.id,state`,
    rows: 'id,state\n3,none\n',
  });
  states('given twice, both must hold', {
    run: `${ON_ID} --type full --where 'qty > 5' --where 'state is not null' --select left.id`,
    rows: 'id\n2\n',
  });
  states('--where may use a name that --select gives', {
    run: `${ON_ID} --select 'qty * 2 as twice, twice + 1 as more' --where 'more > 7'`,
    rows: 'twice,more\n20,21\n',
  });
  states('--where leaves the unmatched rows as they are', {
    run: `${ON_ID} --where "state = 'open'" --unmatched-left lost.csv > /dev/null && cat lost.csv`,
    rows: 'id,qty\n3,9\n',
  });
  states('--where does not hide a repeated key from --validate', {
    files: { 'r.csv': 'id,state\n1,open\n1,shut\n' },
    run: `${ON_ID} --where "state = 'open'" --validate m:1`,
    error: ['repeats the key'],
  });
  states('--right-where does', {
    files: { 'r.csv': 'id,state\n1,open\n1,shut\n' },
    run: `${ON_ID} --right-where "state = 'open'" --validate m:1 --select state`,
    rows: 'state\nopen\n',
  });
  check("--where does not change an as-of join's partner", {
    files: { 'l.csv': 'at\n5\n2\n', 'r.csv': 'at,state\n1,open\n4,shut\n' },
    run: `mrjoin join l.csv r.csv --as-of at --where "state = 'open'"`,
    rows: 'at,at_right,state\n2,1,open\n',
  });
  check('a condition with columns by number needs no header', {
    files: { 'l.tsv': '1\t5\n2\t1\n', 'r.tsv': '1\tx\n2\ty\n' },
    run: "mrjoin join l.tsv r.tsv --left-where '#2 > 2'",
    rows: '1\t5\t1\tx\n',
  });
  check('a name in a condition or a computed column shows a header that could be data', {
    files: { 'l.csv': 'ash,red\nelm,blue\n', 'r.csv': 'oak,tan\nelm,pink\n' },
    run: `mrjoin join l.csv r.csv --on 1 --where "red = 'blue'" --select 'upper(tan) as shade'`,
    rows: 'shade\nPINK\n',
  });
  check('--time-format may be meant for a condition alone', {
    files: { 'l.csv': 'id,day\n1,31/01/2024\n2,01/02/2024\n', 'r.csv': 'id\n1\n2\n' },
    run: `${ON_ID} --where "day < date '2024-02-01'" --time-format %d/%m/%Y --select day`,
    rows: 'day\n31/01/2024\n',
  });
  check('a number that no row reaches is refused', {
    files: { 'l.tsv': '1\t5\n', 'r.tsv': '1\tx\n' },
    run: "mrjoin join l.tsv r.tsv --left-where '#3 > 2'",
    error: ['there is no column 3', '^^'],
  });
  states("a table's condition cannot see the other table", {
    run: `${ON_ID} --left-where "state = 'open'"`,
    error: ['--left-where', 'no column is named "state"'],
  });
  states('a mistyped name gets a caret and a suggestion', {
    run: `${ON_ID} --where 'qtty > 1'`,
    error: ['^^^^', 'Did you mean "qty"?'],
  });
  check('a space after each comma is refused, as no text would be equal', {
    files: { 'l.csv': 'id, state\n1, open\n2, shut\n', 'r.csv': 'id\n1\n' },
    run: `${ON_ID} --where "state = 'open'"`,
    mended: { add: '--trim', rows: 'id, state,id_right\n1, open,1\n' },
  });
});

describe('a cell that is no number has its file and line', () => {
  const files = { 'l.csv': 'id,qty\n1,3\n2,n/a\n', 'r.csv': 'id,n\n1,1\n2,2\n' };
  const error = ['l.csv:3', 'try_cast'];
  for (const option of ["--left-where 'qty > 1'", "--where 'qty > n'", "--select 'n * qty'"])
    check(option, { files, run: `${ON_ID} ${option}`, error });
  check("in a later step's key", { files, run: `${ON_ID} --with r.csv --as again --on 'qty + 0=n'`, error });
  check('and so has a repeated key below rows that were left out', {
    files: { ...files, 'r.csv': 'id,n\n1,0\n2,0\n1,1\n1,1\n' },
    run: `${ON_ID} --right-where 'n > 0' --validate m:1`,
    error: ['on lines 4, 5'],
  });
});

describe('computed keys', () => {
  check('a key inside a cell', {
    files: {
      'l.csv': 'name,email\nAda,ada@Acme.example\nBo,bo@none.example\n',
      'r.csv': 'domain,firm\nacme.example,Acme\n',
    },
    run: `mrjoin join l.csv r.csv --on "lower(split_part(email, '@', 2))=domain" --select name,firm`,
    rows: 'name,firm\nAda,Acme\n',
    says: ["lower(split_part(email, '@', 2)) = r.domain"],
  });
  check('a comma or an = inside quotes does not split the key', {
    files: { 'l.csv': 'q,n\n"a,k=7",1\n', 'r.csv': 'k,n\n7,1\n7,2\n' },
    run: `mrjoin join l.csv r.csv --on "split_part(split_part(q, ',', 2), '=', 2)=k,n" --select k,right.n`,
    rows: 'k,n\n7,1\n',
  });
  check('a computed number is compared by value, and its 1 is no table', {
    files: { 'l.csv': 'n\n2\n', 'r.csv': 'm\n3\n10\n' },
    run: "mrjoin join l.csv r.csv --on '1.5 * n=m'",
    rows: 'n,m\n2,3\n',
  });
  check('--coalesce keeps both sides of a computed part', {
    files: { 'l.csv': 'k,n\nA,1\n', 'r.csv': 'k,n\na,1\n' },
    run: "mrjoin join l.csv r.csv --on 'lower(k),n' --coalesce",
    rows: 'k,n,k_right\nA,1,a\n',
  });
  check('the advice for times in two units can be pasted', {
    files: { 'l.csv': 't\n1700000100\n', 'r.csv': 'ms\n1700000000000\n1700000200000\n' },
    run: "mrjoin join l.csv r.csv --as-of t=ms 2>&1 | grep -cF 't * 1000'; mrjoin join l.csv r.csv --as-of 't * 1000=ms'",
    rows: '1\nt,ms\n1700000100,1700000000000\n',
  });
  check('the ends of a range are computed', {
    files: { 'l.csv': 'day\n2024-03-03\n2024-03-09\n', 'r.csv': 'start\n2024-03-01\n' },
    run: "mrjoin join l.csv r.csv --between 'day=start, start::date + interval 3 day'",
    rows: 'day,start\n2024-03-03,2024-03-01\n',
  });
  check("a self-join's parent is cut out of its child", {
    files: { 'codes.csv': 'code\nA\nA1\nA12\n' },
    run: "mrjoin self-join codes.csv --child code --parent 'left(code, length(code) - 1)' --closure",
    rows: 'child,ancestor,steps\nA1,A,1\nA12,A1,1\nA12,A,2\n',
  });
  check('or only its child is computed', {
    files: { 'e.csv': 'c,p\nA,b\nB,c\n' },
    run: "mrjoin self-join e.csv --child 'lower(c)' --parent p",
    rows: 'child,grandparent\na,c\n',
  });
  states('the two sides may come in either order, as in SQL', {
    run: "mrjoin join l.csv r.csv --on 'abs(r.id) = abs(l.id)' --select qty,state",
    rows: 'qty,state\n3,open\n10,shut\n',
  });
  states("SQL's and is answered with commas", { run: `${ON_ID}'=id and qty=state'`, error: ['--on a=x,b=y'] });
  states('an inequality is answered with the options for it', {
    run: "mrjoin join l.csv r.csv --on 'qty>=id'",
    error: ['--between'],
  });
});

describe('what is a column today stays one', () => {
  const files = {
    'l.csv': "a,b,a-b,owner's name,wife's name,Price (USD)\n5,3,x,Ann,Bo,7\n",
    'r.csv': 'Sales report\n\na-b,n\nx,1\ny,2\n',
  };
  check('in --on, below a title too, and in --select', {
    files,
    run: `mrjoin join l.csv r.csv --on a-b --select "left.a-b,owner's name,wife's name,Price (USD),1-2,a - b"`,
    rows: "a-b,owner's name,wife's name,Price (USD),a,b,a - b\nx,Ann,Bo,7,5,3,2\n",
  });
  check('a slip in such a name is no expression', {
    files,
    run: "mrjoin join l.csv r.csv --on a-b --select 'Price (UDS)'",
    error: ['Did you mean "Price (USD)"?'],
  });
  check('nor is a range that is too long', {
    files,
    run: 'mrjoin join l.csv r.csv --on a-b --select 7-19',
    error: ['there is no column 19'],
  });
});

describe('--update', () => {
  const files = {
    'm.csv': 'id,email,city\n1,a@x.example,Oslo\n2,b@x.example,Lima\n',
    'c.csv': 'id,City,email,note\n2,Quito,,moved\n3,Pune,c@x.example,\n',
  };
  const update = (why, options, expected) =>
    check(why, { files, run: `mrjoin join m.csv c.csv --on id --update ${options}`, ...expected });
  update('spares what the corrections leave blank, and the other columns follow', '', {
    rows: 'id,email,city,note\n1,a@x.example,Oslo,\n2,b@x.example,Quito,moved\n',
  });
  update('adds new rows under --type full', '--type full --drop note', {
    rows: 'id,email,city\n1,a@x.example,Oslo\n2,b@x.example,Quito\n3,c@x.example,Pune\n',
  });
  update('comes before --where', `--where "city = 'Quito'" --select id`, { rows: 'id\n2\n' });
  update('has no old value to compare with', "--where 'left.city != right.city'", { error: ['has merged'] });
  update('takes no inner join', '--type inner', { error: ['--type full'] });
  update('refuses a key that repeats', '', {
    files: { ...files, 'c.csv': 'id,city\n2,Quito\n2,Pune\n' },
    error: ['c.csv:3', '--update', '--right-keep'],
  });
  check('applies one table after another', {
    files: { ...files, 'd.csv': 'id,email\n3,new@x.example\n' },
    run: 'mrjoin join m.csv --update --type full --with c.csv --on id --with d.csv --on id --select id,email,city',
    rows: 'id,email,city\n1,a@x.example,Oslo\n2,b@x.example,Quito\n3,new@x.example,Pune\n',
  });
  check('needs names', {
    files: { 'm.tsv': '1\ta\n', 'c.tsv': '1\tb\n' },
    run: 'mrjoin join m.tsv c.tsv --update',
    error: ['by name', '--left-names'],
  });
});

describe('--type cross', () => {
  const files = { 'sizes.csv': 'size,cm\nS,90\nM,100\n', 'days.csv': 'day\n2024-03-01\n2024-03-02\n' };
  check('pairs every row with every row, and finds the headers', {
    files,
    run: 'mrjoin join sizes.csv days.csv --type cross',
    rows: 'size,cm,day\nS,90,2024-03-01\nS,90,2024-03-02\nM,100,2024-03-01\nM,100,2024-03-02\n',
  });
  check('takes no key', { files, run: 'mrjoin join sizes.csv days.csv --type cross --on 1', error: ['no --on'] });
  check('refuses a first line that may be a header or a row', {
    files: { 'a.csv': 'ash\nelm\n', 'b.csv': 'red\nblue\n' },
    run: 'mrjoin join a.csv b.csv --type cross',
    mended: { add: '--header', rows: 'ash,red\nelm,blue\n' },
  });
});

test('Hadoop gives the rows and the report of one machine', async () => {
  const own = site({
    'l.csv': `id,email,qty\n${lines(300, (n) => `${n},u@D${n % 7}.example,${n % 11}`)}`,
    'r.csv': `domain,price,qty\n${lines(5, (n) => `d${n}.example,${n}.25,${n % 2 ? n : ''}`)}`,
  });
  const options = ['--on', "lower(split_part(email, '@', 2))=domain", '--update', '--left-where', 'id % 3 != 0'];
  const shaping = ['--where', 'qty > 2', '--select', 'id, qty * price as cost'];
  for (const strategy of ['broadcast', 'repartition']) {
    const run = await expectSameJob(own, ['join', 'l.csv', 'r.csv'], [...options, ...shaping, '--strategy', strategy]);
    expect(String(run.bytes)).toContain('\n10,9.75\n');
  }
});

check("a column's kind is that of the rows which its table's condition keeps", {
  files: { 'l.csv': 'id\n1\n', 'r.csv': 'id,what,v\n1,hue,red\n1,hue,tan\n1,hue,blue\n1,size,9\n1,size,10\n' },
  run: `${ON_ID} --right-where "what = 'size'" --agg 'max(v) as most'`,
  rows: 'id,most\n1,10\n',
});

check('a name that is both a left column and an aggregate is refused', {
  files: { 'l.csv': 'id,credit\n1,0\n', 'r.csv': 'id,x\n1,5\n' },
  run: `${ON_ID} --agg 'sum(x) as credit' --where 'credit > 1'`,
  error: ['left.credit', 'credit_right'],
});

check('a number that is too large for a float is no float', {
  files: { 'l.csv': 'id\n1\n', 'r.csv': 'id\n1\n' },
  run: `${ON_ID} --select 'left.id, try_cast(left.id * 1e300 as float) as f'`,
  rows: 'id,f\n1,\n',
});
