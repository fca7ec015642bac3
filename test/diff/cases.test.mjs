// The diff command on small tables: its rows, its report, its status and its refusals.
import { describe } from 'vitest';
import { check, encoded } from '../cases/check.mjs';

const CELLS = 'change,id,column,old,new\n';

describe('rows', () => {
  check('columns are matched by name, and have a tolerance', {
    files: {
      'a.csv': 'id,price,name,at\n6,1.000,u,1\n7,4.00,v,1\n8,2.00,w,1\n',
      'b.csv': 'name,id,price,at\nu,6,1.004,2\nv,7,4.50,2\nx,9,3.00,2\n',
    },
    run: 'mrjoin diff a.csv b.csv --on id --ignore at --tolerance price=0.01',
    rows: `${CELLS}changed,7,price,4.00,4.50\nremoved,8,,,\nadded,9,,,\n`,
    says: ['rows: 1 added, 1 removed, 1 changed, 1 the same', 'changes by column: price (1)', 'columns ignored: at'],
  });

  check('under a repeated key, equal rows cancel out', {
    files: { 'a.csv': 'id,v\n1,a\n1,b\n1,b\n2,p\n', 'b.csv': 'id,v\n1,b\n1,a\n1,c\n2,q\n' },
    run: 'mrjoin diff a.csv b.csv --on id --rows --exit-code; echo $?',
    rows: 'change,id,v,columns\nremoved,1,b,\nadded,1,c,\nchanged,2,q,v\n3\n',
    says: ['the key repeats: 1 key with several rows, such as "1"'],
  });

  check('a column that only one table has is a difference, unless it is ignored', {
    files: { 'a.csv': 'id,v,gone\n1,a,x\n', 'b.csv': 'ID,fresh,V\n1,y,a\n' },
    run: 'for i in gone gone,fresh; do mrjoin diff a.csv b.csv --on id --ignore $i --exit-code -o /dev/null; echo $?; done',
    rows: '3\n0\n',
    says: ['columns only in the new table: fresh', 'no differences\ncolumns ignored: gone, fresh'],
  });

  check('a reader that leaves early does not turn the status into 0', {
    files: {},
    run: 'seq 300000 > a; echo 0 > b; set -o pipefail; mrjoin diff a b --no-header --exit-code | head -1 > /dev/null; echo $?',
    rows: '3\n',
  });

  check('null keys are equal in every spelling, and the keys may have different names', {
    files: { 'a.tsv': 'id\tv\nNULL\t1\nx\t\\N\n', 'b.jsonl': '{"code":"","v":"2"}\n{"code":"x","v":""}\n' },
    run: 'mrjoin diff a.tsv b.jsonl --on id=code --output-format csv',
    rows: `${CELLS}changed,,v,1,2\n`,
  });

  check('between typed tables, an empty string is no null', {
    files: { 'a.jsonl': '{"id":1,"v":""}\n{"id":2}\n', 'b.jsonl': '{"id":1,"v":null}\n{"id":3,"v":"x"}\n' },
    run: 'mrjoin diff a.jsonl b.jsonl --on id --right-where "id < 3"',
    rows:
      '{"change":"changed","id":1,"column":"v","old":"","new":null}\n' +
      '{"change":"removed","id":2,"column":null,"old":null,"new":null}\n',
    says: ['new (b.jsonl): 1 row; 1 more left out by --right-where'],
  });

  check('the options for keys apply to every cell', {
    files: { 'a.csv': 'id,v,n,at\nA,São ,1.0,2024-01-01\n', 'b.csv': 'id,v,n,at\na,sao,01,2024-01-01 00:00\n' },
    run: 'mrjoin diff a.csv b.csv --on id --trim --ignore-case --ignore-accents --numeric --compare time',
    rows: CELLS,
    says: ['no differences'],
  });

  check('the report names the options that would make keys and cells equal', {
    files: {
      'a.csv': 'id,n\nab,1\nc,1.50\nd,NA\ne,2024-01-01\n',
      'b.csv': 'id,n\nAB,1\nc,1.5\nd,\ne,2024-01-01 00:00\n',
    },
    run: 'mrjoin diff a.csv b.csv --on id',
    rows: `${CELLS}removed,ab,,,\nadded,AB,,,\nchanged,c,n,1.50,1.5\nchanged,d,n,NA,\nchanged,e,n,2024-01-01,2024-01-01 00:00\n`,
    says: [
      'near miss: --ignore-case would match 1 more key',
      'to "1.5". Give --numeric',
      'Give --null NA',
      'Give --compare time',
    ],
  });

  check('the report names the options for escapes, truth values and combining marks', {
    files: { 'a.csv': 'id,v\n1,"a\nb"\n2,true\n3,\u00e9\n', 'b.tsv': 'id\tv\n1\ta\\nb\n2\tTrue\n3\te\u0301\n' },
    run: 'mrjoin diff a.csv b.tsv --on id -o /dev/null; mrjoin diff a.csv b.tsv --on id --right-escape backslash --ignore-case --ignore-accents',
    rows: CELLS,
    says: ['Give --right-escape backslash', 'Give --ignore-case', 'Give --ignore-accents'],
  });

  check('a key inside a column, and a column with one of the result’s names', {
    files: { 'a.jsonl': '{"user":{"id":1},"change":5}\n', 'b.jsonl': '{"user":{"id":1},"change":6}\n' },
    run: 'mrjoin diff a.jsonl b.jsonl --on user.id --output-format csv; mrjoin diff a.jsonl b.jsonl --on user.id --rows',
    rows: 'change,user.id,column,old,new\nchanged,1,change,5,6\n{"change":"changed","user":{"id":1},"change_2":6,"columns":"change"}\n',
  });

  check('a renamed column does not take the name of another', {
    files: { 'a.csv': 'id,change,change_2\n1,a,b\n', 'b.csv': 'id,change,change_2\n1,x,b\n' },
    run: 'mrjoin diff a.csv b.csv --on id --rows',
    rows: 'change,id,change_3,change_2,columns\nchanged,1,x,b,change\n',
  });

  check('folders, whose partitions are columns, and a pipe', {
    files: { 'a/day=1/p.csv': 'id,v\n1,a\n', 'a/day=2/p.csv': 'v,id\nb,2\n', 'b.csv': 'id,day,v\n1,1,a\n2,3,b\n' },
    run: 'cat b.csv | mrjoin diff a - --on id',
    rows: `${CELLS}changed,2,day,2,3\n`,
  });

  check('--explain names the stages, and a shell completes columns', {
    files: { 'a.csv': 'id,price\n1,5\n' },
    run:
      "mrjoin diff a.csv a.csv --strategy broadcast --explain | grep -o 'job: diff\\|byte for byte'; " +
      "COMP_LINE='mrjoin diff a.csv a.csv --tolerance pr' COMP_POINT=99 mrjoin completion bash complete mrjoin pr",
    rows: 'job: diff\nbyte for byte\nprice=\n',
  });

  check('an old table in another encoding', {
    files: { 'a.csv': encoded('id,v\n1,café\n', 'latin1'), 'b.csv': 'id,v\n1,café\n' },
    run: 'mrjoin diff a.csv b.csv --on id',
    mended: { add: '--left-encoding windows-1252', rows: CELLS },
  });
});

describe('computed keys', () => {
  const files = {
    'a.csv': 'mail,n\nAnn@x,1\nbo@x,2\n,3\ncy@x,4\n',
    'b.csv': 'n,mail\n1,ann@x\n5,bo@x\n3, \n',
    'c.jsonl': '{"user":"ann","n":1}\n{"user":"bo","n":7}\n',
  };

  for (const strategy of ['broadcast', 'partition'])
    check(`the key is shown, and the columns that it reads are still compared, under ${strategy}`, {
      files,
      run: `mrjoin diff a.csv b.csv --on 'lower(trim(mail))' --strategy ${strategy}`,
      rows: 'change,lower(trim(mail)),column,old,new\nchanged,ann@x,mail,Ann@x,ann@x\nchanged,bo@x,n,2,5\nchanged,,mail,, \nremoved,cy@x,,,\n',
    });

  check('one table alone computes the key, from a column that the other lacks', {
    files,
    run: `mrjoin diff a.csv c.jsonl --on "lower(left(mail, length(mail) - 2))=user" --left-where 'n < 3' --rows | tail -n +2`,
    rows: 'changed,bo,7,n\n',
    says: ['1 changed, 1 the same'],
    lacks: ['only in'],
  });

  check('a plain part beside a computed one, with no other column', {
    files,
    run: "mrjoin diff a.csv b.csv --on 'n,upper(mail)' --ignore mail --right-where 'n <> 3'; mrjoin diff a.csv b.csv --on 'n + 0' --ignore mail,n",
    rows:
      'change,n,upper(mail),column,old,new\nremoved,2,BO@X,,,\nremoved,3,,,,\nremoved,4,CY@X,,,\nadded,5,BO@X,,,\n' +
      'change,n + 0,column,old,new\nremoved,2,,,\nremoved,4,,,\nadded,5,,,\n',
  });
});

describe('lists and objects', () => {
  const rowsOf = (values) => values.map((value, id) => `{"id":${id},"v":${value}}\n`).join('');
  const files = {
    'a.jsonl': rowsOf([
      '{"a":1.0,"b":"\\u00e9\\/"}',
      '[1e2,{"x":null}]',
      '[1,2]',
      '["1"]',
      '[9007199254740993]',
      '[null]',
    ]),
    'b.jsonl': rowsOf(['{"b":"é/","a":1}', '[100,{}]', '[2,1]', '[1]', '[9007199254740992]', '[]']),
  };

  check('are equal in any spelling, but not with other values or in another order of elements', {
    files,
    run: 'mrjoin diff a.jsonl b.jsonl --on id --output-format tsv | cut -f2',
    rows: 'id\n2\n3\n4\n5\n',
  });

  check('cancel out in a diff with no key, unless they are compared as text', {
    files,
    run: 'for o in "" --compare=text; do mrjoin diff a.jsonl b.jsonl $o | grep -c added; done',
    rows: '4\n6\n',
  });
});

describe('tolerances', () => {
  const between = (old, now) => ({
    'a.csv': `id,n\n${old.map((cell, id) => `${id},${cell}\n`).join('')}`,
    'b.csv': `id,n\n${now.map((cell, id) => `${id},${cell}\n`).join('')}`,
  });

  check('a tolerance is exact, however many digits the numbers have', {
    files: between(
      ['1.00', '1.00', '12345678901234567890.00', '12345678901234567890.00', '1e400', '1'],
      ['1.01', '1.0100000000000000001', '12345678901234567890.01', '12345678901234567890.02', '10e399', ''],
    ),
    run: 'mrjoin diff a.csv b.csv --on id --tolerance 0.01 | cut -d, -f2',
    rows: 'id\n1\n3\n5\n',
  });

  check('a percentage is of the old number, and a column’s own tolerance comes first', {
    files: between(['100', '-100', '99', '0'], ['99', '-101', '100', '0.001']),
    run: 'mrjoin diff a.csv b.csv --on id --tolerance 5 --tolerance n=1% | cut -d, -f2',
    rows: 'id\n2\n3\n',
  });

  check('with no key, rows cancel whose noise has changed their order', {
    files: { 'a.csv': 'x,y\n1.000,9\n1.001,5\n2,2\n', 'b.csv': 'x,y\n1.001,9\n1.000,5\n2,3\n' },
    run: 'mrjoin diff a.csv b.csv --tolerance 0.01',
    rows: 'change,x,y,columns\nremoved,2,2,\nadded,2,3,\n',
  });

  check('a row that both tables have is never in the result', {
    files: { 'a.csv': 'id,n\n1,1.00\n1,1.01\n', 'b.csv': 'id,n\n1,1.010\n1,1.02\n' },
    run: 'mrjoin diff a.csv b.csv --on id --rows --tolerance 0.01',
    rows: 'change,id,n,columns\nremoved,1,1.00,\nadded,1,1.02,\n',
  });
});

describe('headers', () => {
  check('tables with no header are compared by place, and short rows end in nulls', {
    files: { a: '1\tx\t5\n2\ty\n', b: '2\ty\t6\n1\tz\t5\n' },
    run: 'mrjoin diff a b --on 1; mrjoin diff a b --ignore 3; mrjoin diff a b --on 1 --ignore 2 --output-format jsonl',
    rows:
      'changed\t1\t2\tx\tz\nchanged\t2\t3\tNULL\t6\nremoved\t1\tx\tNULL\nadded\t1\tz\tNULL\n' +
      '{"change":"changed","column_1":"2","column":"3","old":null,"new":"6"}\n',
  });

  check('with no key, two first lines of CSV with the same words are headers', {
    files: { 'a.csv': 'fruit,hue\nfig,red\n', 'b.csv': 'hue,fruit\nred,fig\ntan,nut\n' },
    run: 'mrjoin diff a.csv b.csv',
    rows: 'change,fruit,hue,columns\nadded,nut,tan,\n',
  });

  check('first lines that may be rows that differ are refused', {
    files: { 'a.csv': 'Ann,Oslo\nBo,Rome\n', 'b.csv': 'ann,oslo\nBo,Rome\n' },
    run: 'mrjoin diff a.csv b.csv',
    mended: { add: '--no-header', rows: 'removed,Ann,Oslo,\nadded,ann,oslo,\n' },
  });

  check('a header in one table alone is not guessed', {
    files: { 'a.csv': 'id,price\n1,5\n2,6\n', 'b.csv': '1,5\n2,7\n' },
    run: 'mrjoin diff a.csv b.csv --on 1',
    mended: { add: '--left-header --no-right-header', rows: `${CELLS}changed,2,price,6,7\n` },
  });

  check('against an empty file, every row is added', {
    files: { 'a.csv': '', 'b.csv': 'id,price\n1,5\n' },
    run: 'mrjoin diff a.csv b.csv',
    rows: 'change,id,price,columns\nadded,1,5,\n',
    lacks: ['only in'],
  });
});

describe('refusals', () => {
  const files = { 'a.csv': 'id,price\n1,5\n', 'b.csv': 'code,cost\n1,5\n', 'c.csv': 'id,price\n1,"5\n' };
  for (const [args, ...error] of [
    ['a.csv', 'a diff takes two tables, and got 1'],
    ['a.csv b.csv', 'have no column of the same name'],
    ['a.csv c.csv --on id', 'c.csv:2'],
    ['a.csv a.csv --on id --ignore pryce', 'Did you mean "price"?'],
    ['a.csv a.csv --on id --ignore 3', 'there is no column 3'],
    ['a.csv a.csv --on id --ignore id', 'which is in the key'],
    ['a.csv a.csv --ignore id,price', 'leaves no column to compare'],
    ['a.csv a.csv --on "year(price)"', 'price'],
    ['a.csv a.csv --on id --tolerance id=1', '"id" is in the key'],
    ['a.csv a.csv --tolerance price=-1', 'is not a number or a percentage'],
    ['a.csv a.csv --tolerance id=1,price=2', 'Give the option once for each'],
    ['a.csv a.csv --tolerance 1 --tolerance 2', 'given twice for all columns'],
    ['a.csv a.csv --type left', 'It is an option of mrjoin join'],
  ])
    check(args, { files, run: `mrjoin diff ${args}`, error });
});
