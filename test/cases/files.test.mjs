// Files as people save them.
import { check, encoded } from './check.mjs';

check('A comma file joins a semicolon file with a byte-order mark and decimal commas', {
  files: { 'l.csv': 'id,name\n1,Ann\n', 'r.csv': '\ufeffid;price\r\n1;3,50\r\n' },
  run: 'mrjoin join l.csv r.csv --on id',
  rows: 'id,name,id_right,price\n1,Ann,1,"3,50"\n',
});

check('A cell with a line break, a tab and quotes survives the shuffle', {
  files: { 'l.csv': 'id,note\n1,"two\nlines\tand ""quotes"""\n', 'r.csv': 'id,n\n"1",x\n' },
  run: 'mrjoin join l.csv r.csv --on id --strategy repartition',
  rows: 'id,note,id_right,n\n1,"two\nlines\tand ""quotes""",1,x\n',
});

check('An inch mark in TSV swallows no rows', {
  files: { l: '1\t"Big\n2\t27" screen\n3\tc\n', r: '1\tx\n2\ty\n3\tz\n' },
  run: 'mrjoin join l r | cut -f1,4',
  rows: '1\tx\n2\ty\n3\tz\n',
});

check('R quotes every text cell of its TSV', {
  files: { l: '"code"\t"n"\n"DE"\t1\n', r: 'code\tland\nDE\tGermany\n' },
  run: 'mrjoin join l r --on code | tail -n +2 | cut -f2,4',
  rows: '1\tGermany\n',
});

check('A title and an empty row above the header, a name in another case, a row of separators', {
  files: { 'l.csv': 'Sales, March\n\n Customer ID ,total\n1,9\n,\n', 'r.csv': 'customer id,name\n1,Ann\n' },
  run: "mrjoin join l.csv r.csv --on 'customer id' --type left | tail -n +2",
  rows: '1,9,1,Ann\n',
});

check("Excel's Unicode text", {
  files: { 'l.txt': encoded('id\tname\r\n1\tZoë\r\n', 'utf-16'), 'r.txt': 'id\tcity\n1\tKöln\n' },
  run: 'mrjoin join l.txt r.txt --on id',
  rows: 'id\tname\tid_right\tcity\n1\tZoë\t1\tKöln\n',
});

check("Each part file has its own header, and marker files aren't data", {
  files: {
    'l/part-0': 'id\ta\n1\tx\n',
    'l/part-1': 'id\ta\n2\ty\n',
    'l/_SUCCESS': '',
    'l/.part-0.crc': 'junk',
    r: 'id\tb\n1\tp\n',
  },
  run: 'mrjoin join l r --on id --type anti',
  rows: 'id\ta\n2\ty\n',
});

check('An unknown column lists the real ones', {
  files: { l: 'user_id\tname\n1\ta\n', r: 'user_id\tb\n1\tp\n' },
  run: 'mrjoin join l r --on userid',
  error: ['userid', 'user_id'],
});

check("An unquoted comma shifts a row's cells", {
  files: { 'orders.csv': 'name,id\nAnn,1\nLee, Bo,2\n', 'r.csv': 'id,b\n1,p\n2,q\n' },
  run: 'mrjoin join orders.csv r.csv --on id',
  error: ['orders.csv', '3'],
});

check('A quote that never closes names the line where it opened', {
  files: { 'orders.csv': 'id,a\n1,"oops\n5,b\n6,c\n7,d\n', 'r.csv': 'id,b\n1,p\n' },
  run: 'mrjoin join orders.csv r.csv --on id',
  error: ['orders.csv', '2', 'quote'],
});

check('Near misses are named with the option that would match them', {
  files: { l: 'ann \t1\nBO\t2\n007\t3\n', r: 'ann\tx\nbo\ty\n7\tz\n' },
  run: 'mrjoin join l r',
  rows: '',
  says: ['--trim', '--ignore-case', '--numeric'],
});

check('A lookup table with a repeated key fails validation, and leaves no output', {
  files: { l: 'k9\ta\n', r: 'k9\tx\nk9\ty\n' },
  run: '! mrjoin join l r --validate m:1 -o out && test ! -e out',
  rows: '',
  says: ['k9'],
});

check('Matched and unmatched rows in one pass', {
  files: { l: '1\ta\n2\tb\n', r: '1\tx\n3\tz\n' },
  run: "mrjoin join l r --unmatched-left ul --unmatched-right ur && sed 's/^/L /' ul && sed 's/^/R /' ur",
  rows: '1\ta\t1\tx\nL 2\tb\nR 3\tz\n',
});
