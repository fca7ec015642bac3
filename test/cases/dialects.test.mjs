// Files as programs write them.
import { check, encoded } from './check.mjs';

check('A stray CR in a cell of an LF file does not end the row', {
  files: { 'l.csv': 'id,note,n\n1,foo\rbar,5\n2,ok,6\n', 'r.csv': 'id,w\n1,x\n2,y\n' },
  run: 'mrjoin join l.csv r.csv --on id --select id,n,w',
  rows: 'id,n,w\n1,5,x\n2,6,y\n',
});

check("MySQL's backslash before a line break is refused, not torn into a row that joins key 2", {
  files: { l: '1\tfloor\\\n2\tann\n3\tplain\tbo\n', r: '1\tx\n2\ty\n3\tz\n' },
  run: 'mrjoin join l r',
  error: ['--escape'],
});

check('With --escape backslash it is read whole', {
  files: { l: '1\tfloor\\\n2\tann\n3\tplain\tbo\n', r: '1\tx\n2\ty\n3\tz\n' },
  run: 'mrjoin join l r --escape backslash --select left.1,left.3,right.2',
  rows: '1\tann\tx\n3\tbo\tz\n',
});

check("MySQL's backslash before a quote is not taken for the cell's end", {
  files: { 'l.csv': '1,"sizes 3\\", 4 and 5",9\n2,"b",8\n', 'r.csv': 'x,9\ny,8\n' },
  run: 'mrjoin join l.csv r.csv --left-on 3 --right-on 2',
  error: ['l.csv', '--escape'],
});

check('One table in Windows-1252 and one in UTF-8', {
  files: { 'l.csv': encoded('city,n\nMalmö,1\nOslo,2\n', 'cp1252'), 'r.csv': 'city,m\nMalmö,x\nOslo,y\n' },
  run: 'mrjoin join l.csv r.csv --on city',
  error: ['--left-encoding'],
});

check('Bar-separated text whose quotes are just characters', {
  files: { l: 'id|d\n1|"Big box\n2|plain\n3|pipe 5"\n', r: 'id|w\n1|x\n2|y\n3|z\n' },
  run: 'mrjoin join l r --on id --literal-quotes --select id,w',
  rows: 'id|w\n1|x\n2|y\n3|z\n',
});

check("Hive's text has no quoting, and its separator may be spelled as Hive spells it", {
  files: { l: '1\u0001"Big" box\n2\u0001b\n', r: '1\u0001x\n2\u0001y\n' },
  run: "mrjoin join l r -d '\\001' --output-format tsv",
  rows: '1\t"Big" box\t1\tx\n2\tb\t2\ty\n',
});

check("Postgres's empty string stays apart from its null", {
  files: { 'l.csv': 'id,a,b\n1,"",\n', 'r.csv': 'id,c\n1,x\n' },
  run: 'mrjoin join l.csv r.csv --on id',
  rows: 'id,a,b,id_right,c\n1,"",,1,x\n',
});

check('The quotes that R and Excel put round TSV cells do not become data in a CSV result', {
  files: { 'l.csv': 'id,m\na,x\n', 'r.tsv': '"id"\t"v"\n"a"\t"New York"\n' },
  run: 'mrjoin join l.csv r.tsv --on id',
  rows: 'id,m,id_right,v\na,x,a,New York\n',
});

check("With --trim, a space before a cell's opening quote is no part of it", {
  files: { 'l.csv': '1, "Paris, TX", 5\n2, Oslo, 6\n', 'r.csv': '5,x\n6,y\n' },
  run: 'mrjoin join l.csv r.csv --left-on 3 --trim --select left.1,right.2',
  rows: '1,x\n2,y\n',
});

check('Space-separated text with quoted cells, as R writes by default', {
  files: { l: '"New York" 5\n"New Delhi" 7\n', r: '"New York" US\n"New Delhi" IN\n' },
  run: 'mrjoin join l r -d space --select left.2,right.2',
  rows: '5\tUS\n7\tIN\n',
});

check('Invisible characters in a key are a near miss', {
  files: { 'l.csv': 'id,v\nA1\u200b,a\nNew\u00a0York,b\nB2,c\n', 'r.csv': 'id,m\nA1,x\nNew York,y\nB2,z\n' },
  run: 'mrjoin join l.csv r.csv --on id',
  rows: 'id,v,id_right,m\nB2,c,B2,z\n',
  says: ['near miss', '--trim'],
});

check('A header written as a comment is the header with a numbered key too', {
  files: { l: '#SampleID\tsite\ns1\tgut\ns2\tskin\n', r: 'id\tn\ns1\t5\ns2\t7\n' },
  run: "mrjoin join l r --on 1 --header --comment '#'",
  rows: '#SampleID\tsite\tid\tn\ns1\tgut\ts1\t5\ns2\tskin\ts2\t7\n',
});

check('Given names, and a short first row that --no-left-header says is data', {
  files: { l: 'a\nb\t1\nc\t2\n', r: 'k\tv\nb\t1\n' },
  run: 'mrjoin join l r --on k --left-names k,x --no-left-header --type left --select k,v',
  rows: 'k\tv\na\tNULL\nb\t1\nc\tNULL\n',
});

check("R's row names: every row has one cell more than the header", {
  files: { 'l.csv': 'legs,coat\nfox,4,red\nowl,2,brown\n', 'r.csv': 'coat,hex\nred,f00\n' },
  run: 'mrjoin join l.csv r.csv --on coat',
  error: ['--left-names'],
});

check('A download with lines of notes above its header, and a numbered key: the remedy is the one that works', {
  files: {
    'l.csv':
      '"Source","Indicators",\n\n"Updated","2020-01-01",\n\n"Name","Code","Series","2019",\n"Aruba","ABW","Pop","1",\n',
    'r.csv': 'name,code\nAruba,ABW\n',
  },
  run: 'mrjoin join l.csv r.csv --on 2 --header',
  error: ['l.csv', 'skip'],
});

check('Two CSV files put end to end, each with a byte-order mark before a quote', {
  files: { a: '\ufeff"1","a"\n', b: '\ufeff"2","b"\n', 'r.csv': '1,x\n2,y\n' },
  run: 'cat a b > l.csv; mrjoin join l.csv r.csv',
  rows: '1,a,1,x\n2,b,2,y\n',
});
