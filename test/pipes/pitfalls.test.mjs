// Small inputs of the kinds that trip join tools. The expected results are model-labelled, from the documented rules.
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { bash, folderWith, sortedLines } from '../support/shell.mjs';

/** `rows` is the output of `run`, in any order; a case without it must fail. `says` are texts on stderr. */
const CASES = [
  {
    title: 'repeated keys give every pair, repeated rows included',
    files: { l: 'k\ta\nk\ta\n', r: 'k\t1\nk\t2\n' },
    run: 'mrjoin join l r',
    rows: 'k\ta\tk\t1\nk\ta\tk\t1\nk\ta\tk\t2\nk\ta\tk\t2\n',
  },
  {
    title: 'a semi join gives a left row once',
    files: { l: '1\ta\n2\tb\n', r: '1\tx\n1\ty\n' },
    run: 'mrjoin-map --left l --right r | sort | mrjoin-reduce --type semi',
    rows: '1\ta\n',
  },
  {
    title: 'null keys match nothing, and stay in a full join',
    files: { l: '\ta\n\\N\tb\n', r: '\tx\n\\N\ty\n' },
    run: 'mrjoin join l r --type full',
    rows: '\ta\tNULL\n\\N\tb\tNULL\nNULL\t\tx\nNULL\t\\N\ty\n',
  },
  {
    title: 'leading zeros, long integers and NA are plain text',
    files: { l: '007\ta\n9007199254740993\tb\nNA\tc\n', r: '7\tx\n9007199254740992\ty\nNA\tz\n' },
    run: 'mrjoin join l r',
    rows: 'NA\tc\tNA\tz\n',
  },
  {
    title: '--numeric does not round, and does not respell the output',
    files: { l: '007\ta\n9007199254740993\tb\n', r: '7.0\tx\n9007199254740992\ty\n' },
    run: 'mrjoin join l r --numeric',
    rows: '007\ta\t7.0\tx\n',
  },
  {
    title: 'a composite key keeps its parts apart',
    files: { l: 'a\tbc\t1\nx\ty\t2\n', r: 'ab\tc\t3\nx\ty\t4\n' },
    run: 'mrjoin join l r --on 1,2 --strategy repartition',
    rows: 'x\ty\t2\tx\ty\t4\n',
  },
  {
    title: '__proto__ and constructor are keys like any other',
    files: { l: '__proto__\ta\nconstructor\tb\n', r: '__proto__\tx\n' },
    run: 'mrjoin join l r --type left',
    rows: '__proto__\ta\t__proto__\tx\nconstructor\tb\tNULL\n',
  },
  {
    title: 'a last-column key matches across CRLF, a byte-order mark and no final line end',
    files: { l: 'a\t1\r\nb\t2', r: '\ufeff1\tx\n\n2\ty\n' },
    run: 'mrjoin-map --left l --right r --left-on 2 --right-on 1 | sort | mrjoin-reduce',
    rows: 'a\t1\t1\tx\nb\t2\t2\ty\n',
  },
  {
    title: 'empty cells at the end of a row stay',
    files: { l: '1\t\t\n', r: '1\tx\t\n' },
    run: 'mrjoin-map --left l --right r | sort | mrjoin-reduce',
    rows: '1\t\t\t1\tx\t\n',
  },
  {
    title: 'GBK bytes pass through, and match only themselves',
    files: { l: iconv.encode('张三\t北京\n李四\t上海\n', 'gbk'), r: iconv.encode('张三\t工程师\n', 'gbk') },
    run: 'mrjoin-map --left l --right r | sort | mrjoin-reduce | iconv -f gbk -t utf-8',
    rows: '张三\t北京\t张三\t工程师\n',
  },
  {
    title: 'user.txt is not poweruser.txt',
    files: { 'user.txt': '1\ta\n', 'poweruser.txt': '1\tx\n' },
    run: 'for f in user.txt poweruser.txt; do mapreduce_map_input_file=hdfs://localhost/in/$f mapreduce_map_input_start=0 mapreduce_task_id=task_1_0001_m_000000 mrjoin-map --left user.txt --right poweruser.txt < $f; done | sort | mrjoin-reduce',
    rows: '1\ta\t1\tx\n',
  },
  {
    title: 'a result with no rows still has its header',
    files: { l: 'id\tname\n1\ta\n', r: 'id\tname\n2\tb\n' },
    run: 'mrjoin join l r --on id',
    rows: 'id\tname\tid_right\tname_right\n',
  },
  {
    title: 'a table of only a header keeps its columns',
    files: { l: 'id\tname\n1\ta\n', r: 'uid\tcity\n' },
    run: 'mrjoin join l r --left-on id --right-on uid --type left',
    rows: 'id\tname\tuid\tcity\n1\ta\tNULL\tNULL\n',
  },
  {
    title: 'the reducer refuses input that skipped the sort',
    files: { l: '1\ta\n2\tb\n', r: '1\tx\n2\ty\n' },
    run: 'mrjoin-map --left l --right r | mrjoin-reduce',
    says: ['sort'],
  },
  {
    title: 'an input cannot be the output',
    files: { l: '1\ta\n', r: '1\tx\n' },
    run: '! mrjoin join l r -o ./l --overwrite && cat l',
    rows: '1\ta\n',
  },
  {
    title: 'child and parent are ordinary names below the first line, and repeated edges count once',
    files: { e: 'child parent\nRothschild parent\nRothschild parent\nparent Transparent\n' },
    run: 'cat e | mrjoin-map --self-join | sort | mrjoin-reduce',
    rows: 'Rothschild\tTransparent\n',
  },
  {
    title: 'tab-separated names may hold spaces, and a root is no edge',
    files: { e: 'Ann Lee\tBo Lee\nBo Lee\tCy Lee\nCy Lee\t\n' },
    run: 'mrjoin self-join e --via',
    rows: 'Ann Lee\tCy Lee\tBo Lee\n',
  },
  {
    title: 'commas join semicolons with decimal commas',
    files: { 'l.csv': 'id,name\n1,Ann\n', 'r.csv': '\ufeffid;price\r\n1;3,50\r\n' },
    run: 'mrjoin join l.csv r.csv --on id',
    rows: 'id,name,id_right,price\n1,Ann,1,"3,50"\n',
  },
  {
    title: 'line breaks, tabs and quotes in a cell survive the sort',
    files: { 'l.csv': 'id,note\n1,"two\nlines\tand ""quotes"""\n', 'r.csv': 'id,n\n"1",x\n' },
    run: 'mrjoin join l.csv r.csv --on id --strategy repartition',
    rows: 'id,note,id_right,n\n1,"two\nlines\tand ""quotes""",1,x\n',
  },
  {
    title: 'a stray quote in tab-separated text is just a character',
    files: { l: '1\t"Big\n2\t27" screen\n3\tc\n', r: '1\tx\n2\ty\n3\tz\n' },
    run: 'mrjoin join l r | cut -f1,4',
    rows: '1\tx\n2\ty\n3\tz\n',
  },
  {
    title: 'quoted names and keys in tab-separated text match bare ones',
    files: { l: '"code"\t"n"\n"DE"\t1\n', r: 'code\tland\nDE\tGermany\n' },
    run: 'mrjoin join l r --on code | tail -n +2 | cut -f2,4',
    rows: '1\tGermany\n',
  },
  {
    title: 'a title, blank rows and a loosely spelled name',
    files: { 'l.csv': 'Sales, March\n\n Customer ID ,total\n1,9\n,\n', 'r.csv': 'customer id,name\n1,Ann\n' },
    run: "mrjoin join l.csv r.csv --on 'customer id' --type left | tail -n +2",
    rows: '1,9,1,Ann\n',
  },
  {
    title: 'UTF-16 with a byte-order mark',
    files: { 'l.txt': iconv.encode('id\tname\r\n1\tZoë\r\n', 'utf-16'), 'r.txt': 'id\tcity\n1\tKöln\n' },
    run: 'mrjoin join l.txt r.txt --on id',
    rows: 'id\tname\tid_right\tcity\n1\tZoë\t1\tKöln\n',
  },
  {
    title: 'a mistyped column is refused with the real ones',
    files: { l: 'user_id\tname\n1\ta\n', r: 'user_id\tb\n1\tp\n' },
    run: 'mrjoin join l r --on userid',
    says: ['userid', 'user_id'],
  },
  {
    title: 'a row with a cell too many is refused with its line',
    files: { 'orders.csv': 'name,id\nAnn,1\nLee, Bo,2\n', 'r.csv': 'id,b\n1,p\n2,q\n' },
    run: 'mrjoin join orders.csv r.csv --on id',
    says: ['orders.csv', '3'],
  },
  {
    title: 'an open quote is refused with its line',
    files: { 'orders.csv': 'id,a\n1,"oops\n5,b\n6,c\n7,d\n', 'r.csv': 'id,b\n1,p\n' },
    run: 'mrjoin join orders.csv r.csv --on id',
    says: ['orders.csv', '2', 'quote'],
  },
  {
    title: 'near misses name their options',
    files: { l: 'ann \t1\nBO\t2\n007\t3\n', r: 'ann\tx\nbo\ty\n7\tz\n' },
    run: 'mrjoin join l r',
    rows: '',
    says: ['--trim', '--ignore-case', '--numeric'],
  },
  {
    title: '--validate names the repeated key, and writes nothing',
    files: { l: 'k9\ta\n', r: 'k9\tx\nk9\ty\n' },
    run: '! mrjoin join l r --validate m:1 -o out && test ! -e out',
    rows: '',
    says: ['k9'],
  },
  {
    title: 'unmatched rows are saved in the same pass',
    files: { l: '1\ta\n2\tb\n', r: '1\tx\n3\tz\n' },
    run: "mrjoin join l r --unmatched-left ul --unmatched-right ur && sed 's/^/L /' ul && sed 's/^/R /' ur",
    rows: '1\ta\t1\tx\nL 2\tb\nR 3\tz\n',
  },
];

test.each(CASES.map(({ title, ...rest }) => [title, rest]))('%s', async (_, { files, run, rows, says = [] }) => {
  const { status, stdout, stderr } = await bash(run, { cwd: folderWith(files) });
  expect(status === 0, stderr).toBe(rows !== undefined);
  if (rows !== undefined) expect(sortedLines(`${stdout}\n`)).toEqual(sortedLines(`${rows}\n`));
  for (const text of says) expect(stderr).toContain(text);
});
