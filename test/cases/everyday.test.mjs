// Everyday jobs in which two features meet.
import { check } from './check.mjs';

const PEOPLE = 'id,name\n1,Ann\n2,Bob\n';

check('a pair of names settles the separator of standard input', {
  files: { 'l.csv': PEOPLE, 'r.csv': 'who,total\n1,9\n3,5\n' },
  run: 'cat r.csv | mrjoin join l.csv - --on id=who --select name,total',
  rows: 'name,total\nAnn,9\n',
});

check('and that of a file with semicolons and decimal commas', {
  files: { 'l.csv': PEOPLE, 'r.csv': 'who;total;day\n1;9,5;05.01.2024\n3;5,25;06.01.2024\n3;1,0;07.01.2024\n' },
  run: 'mrjoin join l.csv r.csv --on id=who --select name,total',
  rows: 'name,total\nAnn,"9,5"\n',
});

check("a cross join's --agg gives each left row, even if there is nothing to sum up", {
  files: { 'l.csv': PEOPLE, 'r.csv': 'who,total\n1,9\n' },
  run: "mrjoin join l.csv r.csv --type cross --right-where 'total > 9' --agg 'count(*) as n, sum(total) as s'",
  rows: 'id,name,n,s\n1,Ann,0,\n2,Bob,0,\n',
});

check("a later column of --right-keep is not ordered as text if it holds a country's dates", {
  files: { 'l.csv': PEOPLE, 'r.csv': 'id,rank,day\n1,1,11.12.2023\n1,1,01.02.2024\n' },
  run: 'mrjoin join l.csv r.csv --on id --right-keep max:rank,day',
  error: ['"11.12.2023"', '--time-format'],
});

check('a table whose rows were all left out is not said to have none', {
  files: { 'l.csv': PEOPLE },
  run: "mrjoin join l.csv l.csv --on id --left-where 'id > 5' --select 1",
  rows: 'id\n',
  says: ['a condition left out every left row'],
});

check('a row of totals would double the sums of a cross join, so it is refused', {
  files: { 'l.csv': PEOPLE, 'r.csv': 'who,total\n1,9\n2,5\nTotal,14\n' },
  run: "mrjoin join l.csv r.csv --type cross --agg 'sum(total) as s'",
  mended: { add: '--right-comment Total', rows: 'id,name,s\n1,Ann,14\n2,Bob,14\n' },
});
