// What is taken for a header and for the key when the options leave it open.
import { check } from './check.mjs';

const PEOPLE = 'id,name\n1,Ann\n2,Bo\n';
const ORDERS = 'order_id,id,amount\n1,2,10\n3,2,20\n';
const BARE = '1,x\n3,z\n';
const JOIN = 'mrjoin join a.csv b.csv';
const pair = (a, b) => ({ 'a.csv': a, 'b.csv': b });

check('The shared name that is offered joins the tables', {
  files: pair(PEOPLE, ORDERS),
  run: JOIN,
  error: ['"id" in a.csv', '"order_id" in b.csv'],
  mended: { add: '--on id', rows: 'id,name,order_id,id_right,amount\n2,Bo,1,2,10\n2,Bo,3,2,20\n' },
});

check('--header does not make column 1 the key', {
  files: pair(PEOPLE, ORDERS),
  run: `${JOIN} --header`,
  error: ['--on id'],
  mended: { add: '--on 1', rows: 'id,name,order_id,id_right,amount\n1,Ann,1,2,10\n' },
});

check('A header that is said of one table does not hide that of the other', {
  files: pair(PEOPLE, ORDERS),
  run: `${JOIN} --left-header`,
  error: ['--on id'],
});

check('A name in --select does not make column 1 the key', {
  files: pair(PEOPLE, ORDERS),
  run: `${JOIN} --select name,amount`,
  error: ['--on id'],
});

check('--no-header says that the first rows are data', {
  files: pair(PEOPLE, ORDERS),
  run: `${JOIN} --type left`,
  mended: { add: '--no-header', rows: 'id,name,\n1,Ann,1,2,10\n2,Bo,\n', lacks: ['looks like'] },
});

check('--on 1 joins column 1, and names the headers that matched nothing', {
  files: pair(PEOPLE, ORDERS),
  run: `${JOIN} --on 1`,
  rows: '1,Ann,1,2,10\n',
  says: ['a.csv:1 looks like a header', 'b.csv:1 looks like a header'],
});

check('A header never comes out as an unmatched row', {
  files: pair(PEOPLE, ORDERS),
  run: `${JOIN} --on 1 --type left`,
  error: ['a.csv:1'],
  mended: { add: '--header', rows: 'id,name,order_id,id_right,amount\n1,Ann,1,2,10\n2,Bo,,,\n' },
});

check('Nor is it saved as one', {
  files: pair(PEOPLE, BARE),
  run: `${JOIN} --on 1 --unmatched-left rest`,
  error: ['a.csv:1', '--left-header'],
});

check('Headers that have the same name in the numbered column are not joined to each other', {
  files: pair('name,id\nAnn,1\n', 'total,id\n9,1\n'),
  run: `${JOIN} --on 2`,
  rows: 'name,id,total,id_right\nAnn,1,9,1\n',
});

check('One table with a header, beside one without', {
  files: pair(PEOPLE, BARE),
  run: `${JOIN} --type left`,
  mended: { add: '--on 1 --left-header --no-right-header', rows: 'id,name,right_1,right_2\n1,Ann,1,x\n2,Bo,,\n' },
});

check("A name for one table's key does not cost the other its first row", {
  files: pair(PEOPLE, BARE),
  run: `${JOIN} --left-on id --right-on 1`,
  error: ['b.csv:1'],
  mended: { add: '--no-right-header', rows: 'id,name,right_1,right_2\n1,Ann,1,x\n' },
});

check('Nor does it when that row is all words', {
  files: pair('who,n\nann,1\nbo,2\n', 'ann,oslo\nbo,rome\n'),
  run: `${JOIN} --left-on who --right-on 1`,
  mended: { add: '--no-right-header', rows: 'who,n,right_1,right_2\nann,1,ann,oslo\nbo,2,bo,rome\n' },
});

check("One table's key is not joined to another name in the other's column 1", {
  files: pair(PEOPLE, ORDERS),
  run: `${JOIN} --left-on id --select name,amount`,
  mended: { add: '--right-on id', rows: 'name,amount\nBo,10\nBo,20\n' },
});

check('It is joined to a first column called id', {
  files: pair('item,buyer\npen,2\n', PEOPLE),
  run: `${JOIN} --left-on buyer`,
  rows: 'item,buyer,id,name\npen,2,2,Bo\n',
});

for (const [why, a, b] of [
  ['common names', 'name,city\nAnn,Oslo\n', 'city,country\nOslo,Norway\n'],
  ['no name in common', 'name,city\nann,oslo\n', 'title,author\nann,bo\n'],
  ['a word that the other has in another column', 'frucht,farbe\napfel,rot\n', 'laden,frucht\nost,apfel\n'],
  ['lower case above capitals', 'pet,keeper\nRex,Ann\nTom,Bo\n', 'vet,town\nAnn,Oslo\nCy,Rome\n'],
  ['Chinese names above numbers', '编号,姓名\n1,张三\n', '订单,金额\n1,5\n'],
  ['years as names', 'land,2019,2020\nAruba,1.5,3\nChad,2,4\n', 'iso,pop\nABW,1\n'],
  ['names above dates', 'when,what\n2024-01-02,rain\n', 'day,wind\n2024-01-02,calm\n'],
  ["pandas's index", ',a,b\n0,x,y\n1,z,w\n', ',c\n0,p\n1,q\n'],
  ["R's row names", '"","a"\n"1","x"\n"2","z"\n', '"","c"\n"1","p"\n'],
  ['a title with a comma', 'Sales, March\nnr,total\n1,9\n2,8\n', 'Stock, April\nbin,left\n1,4\n2,5\n'],
]) {
  check(`Headers are seen: ${why}`, { files: pair(a, b), run: JOIN, error: ['no key is given', '--on 1'] });
}

check('Headers of words alone that start with the same name', {
  files: pair('name,city\nAnn,Oslo\nBo,Rome\n', 'Name,pet\nAnn,Rex\n'),
  run: `${JOIN} --type left`,
  rows: 'name,city,Name,pet\nAnn,Oslo,Ann,Rex\nBo,Rome,,\n',
});

check('A header that shows in one table vouches for the same name in the other', {
  files: pair('wer,ort\nann,oslo\n', 'wer,alter\nann,31\n'),
  run: JOIN,
  rows: 'wer,ort,wer_right,alter\nann,oslo,ann,31\n',
});

check('With no key, a header is found below notes', {
  files: pair('Exported by,Bo\n\nid,name,n\n1,Ann,5\n', 'id,w\n1,x\n'),
  run: JOIN,
  rows: 'id,name,n,id_right,w\n1,Ann,5,1,x\n',
});

check('A first part that holds only the header', {
  files: {
    'a/part-0.csv': 'k,v\n',
    'a/part-1.csv': 'k,v\n1,a\n',
    'b/part-0-header': 'k\tw\n',
    'b/part-00000': '1\tx\n',
  },
  run: 'mrjoin join a b',
  rows: 'k,v,k_right,w\n1,a,1,x\n',
});

for (const [why, a, b, rows] of [
  ['words', 'ann,oslo\nbo,rome\n', 'ann,rex\ncy,tom\n', 'ann,oslo,ann,rex\nbo,rome,\n'],
  ['names', 'Ann Lee,Oslo\nBo,Rome\n', 'Bo,Rex\n', 'Ann Lee,Oslo,\nBo,Rome,Bo,Rex\n'],
  ['settings', 'name,Ann\ncity,Oslo\n', 'city,Ort\nname,Name\n', 'name,Ann,name,Name\ncity,Oslo,city,Ort\n'],
  ['counts of words', 'id,5\nof,7\n', 'id,2\n', 'id,5,id,2\nof,7,\n'],
  ['a null above numbers', 'a,NA\nb,1\nc,2\n', 'a,x\n', 'a,NA,a,x\nb,1,\nc,2,\n'],
  ['a word above numbers that is a key', 'x,a\n1,b\n2,c\n', '1,p\nx,q\n', 'x,a,x,q\n1,b,1,p\n2,c,\n'],
  ['codes', 'c1,a\nc2,b\n', 'c1,x\n', 'c1,a,c1,x\nc2,b,\n'],
  ['a short first row', '1\n2,b\n3,c\n', '2,x\n', '1,\n2,b,2,x\n3,c,\n'],
  ['colours', '#fff,white\n#000,black\n', '#000,ink\n', '#fff,white,\n#000,black,#000,ink\n'],
]) {
  check(`No header is seen: ${why}`, { files: pair(a, b), run: `${JOIN} --type left`, rows, lacks: ['looks like'] });
}

const ROUTES = pair('from,to,km\nA,B,5\n', 'from,to,fare\nA,B,10\nB,A,20\n');

check('Both spellings for a repeated --on work', {
  files: ROUTES,
  run: `${JOIN} --on from,to --select fare; ${JOIN} --left-on from --right-on to --select fare`,
  rows: 'fare\n10\nfare\n20\n',
});

check('A repeated --on is one key for each table where it can mean nothing else', {
  files: pair(PEOPLE, 'id,buyer\n7,2\n'),
  run: `${JOIN} --on id --on buyer`,
  rows: 'id,name,id_right,buyer\n2,Bo,7,2\n',
});

check('With three tables, the key for each is spelled in numbers', {
  files: ROUTES,
  run: `${JOIN} b.csv --on from --on to --on to`,
  error: ['--on from,to', '--on 1 --on 2 --on 2 --header'],
});

check('An empty input is no table with the key that the other header implies', {
  files: pair(PEOPLE, ''),
  run: `${JOIN} --type left`,
  error: ['b.csv', 'empty', '"id"'],
});

check('Nor is one of blank lines, unless its columns are named', {
  files: pair(PEOPLE, '\n\n'),
  run: `! ${JOIN} --on id && ${JOIN} --on id --type left --right-names id,w`,
  rows: 'id,name,id_right,w\n1,Ann,,\n2,Bo,,\n',
  says: ['--right-names'],
});

check('An empty part beside others is fine', {
  files: { 'a/part-0.csv': '', 'a/part-1.csv': PEOPLE, 'b.csv': 'id\n2\n' },
  run: 'mrjoin join a b.csv --on id --type semi',
  rows: 'id,name\n2,Bo\n',
});

check('Given names find the separator, and count as a header when no key is given', {
  files: { 'a.dat': '1,"Lee, Ann"\n', 'b.csv': 'id,w\n1,x\n' },
  run: 'mrjoin join a.dat b.csv --left-names id,name',
  rows: 'id,name,id_right,w\n1,"Lee, Ann",1,x\n',
});

check('Given names do not turn a header into a row', {
  files: pair(PEOPLE, 'id,w\n1,x\n'),
  run: `${JOIN} --left-names id,who --on id --type anti`,
  mended: { add: '--left-skip 1', rows: 'id,who\n2,Bo\n' },
});

check('More names than columns', {
  files: pair(BARE, PEOPLE),
  run: `${JOIN} --left-names id,a,b --on id`,
  error: ['3 names', '2 cells'],
});

check("A row that holds the key's name is no header", {
  files: pair('1,zip\n2,name\n3,town\n', PEOPLE),
  run: `${JOIN} --on name`,
  error: ['a.csv:2', '--left-names'],
});

check('A row below a title is no header', {
  files: pair('Sales\n1,a\n2,b\n', PEOPLE),
  run: `${JOIN} --on 1 --header`,
  error: ['a.csv:2', '--no-left-header'],
});

for (const [why, top] of [
  ['group names', 'Details,,Values\n'],
  ['padded export details', 'By,Bo,\n'],
  ['export details', 'By,Bo\n'],
]) {
  check(`With a numbered key, ${why} are not taken for the header`, {
    files: pair(`${top}id,name,n\n1,a,5\n`, 'id\n1\n'),
    run: `${JOIN} --on 1 --header --type semi`,
    mended: { add: '--left-skip 1', rows: 'id,name,n\n1,a,5\n' },
  });
}

for (const title of ['Sales\n', 'Sales, March\n', 'Sales report,,\n']) {
  check(`The title ${title.trim()} never comes out as an unmatched row`, {
    files: pair(`${title}1,a,p\n2,b,q\n`, BARE),
    run: `${JOIN} --on 1 --type anti`,
    mended: { add: '--left-skip 1', rows: '2,b,q\n' },
  });
}

check('Parts with different separators', {
  files: { 'a/1.csv': '1,a\n', 'a/2.csv': '2;b\n3;c\n', 'b.csv': BARE },
  run: 'mrjoin join a b.csv',
  error: ['2.csv', 'semicolon'],
});

check('Edges under "parent child" go by the names', {
  files: { e: 'parent\tchild\nLucy\tTom\nZoë\tLucy\n', spaced: 'Parent Child\nLucy Tom\nZoë Lucy\n' },
  run: 'mrjoin self-join e; mrjoin self-join spaced',
  rows: 'Tom\tZoë\nTom\tZoë\n',
});

check("An edge list's header is no ancestor", {
  files: { 'e.csv': 'id,boss\n2,1\n' },
  run: 'mrjoin self-join e.csv --closure',
  mended: { add: '--header', rows: 'child,ancestor,steps\n2,1,1\n' },
});

check('A column of names is not taken for the parents', {
  files: { 'e.csv': 'id,name,boss\n1,Ann,\n2,Bo,1\n3,Cy,2\n' },
  run: 'mrjoin self-join e.csv',
  mended: { add: '--child id --parent boss', rows: 'child,grandparent\n3,1\n' },
});

check('A commented header is dropped unless it is needed or asked for', {
  files: { ...pair('#id,n\n1,5\n', BARE), 'c.csv': '#nr,id\n7,1\n' },
  run: `${JOIN} --comment '#' && mrjoin join a.csv a.csv --comment '#' --on 1 && ! mrjoin join a.csv c.csv --comment '#'`,
  rows: '1,5,1,x\n1,5,1,5\n',
  says: ['no key is given'],
});

check('"child parent" is a header below a title too', {
  files: { 'e.csv': 'Family tree\n\nchild,parent\nivy,hal\n' },
  run: 'mrjoin self-join e.csv --closure',
  rows: 'ivy,hal,1\n',
});

check('A header that comes again, in files that were put end to end, is still seen', {
  files: pair(PEOPLE + PEOPLE, ORDERS),
  run: JOIN,
  error: ['--on id'],
});
