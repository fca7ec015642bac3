// Natural commands that must not give false rows.
import { check } from './check.mjs';

check('Two files with headers and no key: the shared name is offered, and nothing is joined on column 1', {
  files: { 'a.csv': 'id,name\n1,Ann\n2,Bo\n', 'b.csv': 'order_id,id,amount\n1,2,10\n2,2,20\n' },
  run: 'mrjoin join a.csv b.csv',
  error: ['--on id'],
});

check('Headers that start with the same name need no option', {
  files: { 'a.csv': 'id,name\n1,Ann\n2,Bo\n', 'b.csv': 'id,amount\n2,10\n' },
  run: 'mrjoin join a.csv b.csv --type left',
  rows: 'id,name,id_right,amount\n1,Ann,,\n2,Bo,2,10\n',
});

check('Two --on that both tables have may be meant as one composite key', {
  files: { 'a.csv': 'from,to,km\nA,B,5\nB,A,6\n', 'b.csv': 'from,to,fare\nA,B,10\nB,A,20\n' },
  run: 'mrjoin join a.csv b.csv --on from --on to',
  error: ['--on from,to', '--left-on'],
});

check('A second --left-on does not silently replace the first', {
  files: { 'l.csv': 'a,b,v\n1,1,p\n2,1,q\n', 'r.csv': 'a,b,w\n1,1,x\n2,1,y\n' },
  run: 'mrjoin join l.csv r.csv --left-on a --left-on b --right-on a --right-on b',
  error: ['--left-on'],
});

check('The empty output of a failed stage is no table with a named key', {
  files: { 'r.csv': 'id,w\n1,x\n' },
  run: '! mrjoin join - r.csv --on id -o out.csv < /dev/null && test ! -e out.csv',
  rows: '',
});

check("A result is not written as text under another format's name", {
  files: { l: '1\ta\n', r: '1\tx\n' },
  run: 'mrjoin join l r -o out.orc',
  error: ['orc'],
});

check('With three tables, the report does not deny matches that are in the result', {
  files: { 'a.csv': 'k,n\nUS,1\n', 'b.csv': 'k,name\nUS,usair\n', 'c.csv': 'k,maker\nN1,boeing\n' },
  run: 'mrjoin join a.csv b.csv c.csv --on k --type left 2> report > /dev/null; ! grep \'a left key is "US", a right key is "US"\' report',
  rows: '',
});

check("A local run takes no orders from a Hadoop task's variables that it inherits", {
  files: { l: 'id\tv\n1\ta\n', r: 'id\tw\n1\tx\n' },
  run: 'mapreduce_map_input_file=l mapreduce_map_input_start=5 mrjoin join l r --on id --sorted',
  rows: 'id\tv\tid_right\tw\n1\ta\t1\tx\n',
});
