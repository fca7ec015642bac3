// What databases, Hive, R, Python and genome tools write is read right, or refused with an option that works.
import { check, encoded } from './check.mjs';

const LOOKUP = 'id\tw\n1\tx\n2\ty\n';
const BARE = '1\tx\n2\ty\n';

check("MySQL's backslash before a tab", {
  files: { l: '1\ta\\\tb\t5\n2\tc\t6\n', r: BARE },
  run: 'mrjoin join l r --select left.3,right.2',
  mended: { add: '--left-escape backslash', rows: '5\tx\n6\ty\n' },
});

check("MySQL's backslash before a comma", {
  files: { 'l.csv': 'id,name,n\n1,Lee\\, Bo,5\n', r: LOOKUP },
  run: 'mrjoin join l.csv r --on id --select name,n',
  mended: { add: '--left-escape backslash', rows: 'name,n\n"Lee, Bo",5\n' },
});

check("MySQL's backslash before a cell's last quote", {
  files: { 'l.csv': '2,"b"\n3,"c"\n1,"27\\""\n', r: BARE },
  run: 'mrjoin join l.csv r --select left.2',
  mended: { add: '--left-escape backslash', rows: 'b\n"27"""\n' },
});

check('Backslashes in even rows are data', {
  files: { l: '1\tC:\\dir\\\n2\tC:\\new\\\n', r: BARE },
  run: 'mrjoin join l r --type semi',
  rows: '1\tC:\\dir\\\n2\tC:\\new\\\n',
});

check('Backslashes that only seem to be escapes', {
  files: { l: '1\tC:\\\tbig\n2\tD:\n', r: BARE },
  run: 'mrjoin join l r --type semi',
  mended: { add: '--left-escape none', rows: '1\tC:\\\tbig\n2\tD:\n' },
});

check('The end of a Postgres dump', {
  files: { l: '1\ta\n3\t\\N\n\\.\n', r: BARE },
  run: 'mrjoin join l r --type anti',
  mended: { add: '--escape backslash', rows: '3\t\\N\n' },
});

check("psql's count of rows", {
  files: { l: 'id|name\n1|Ann\n3|Cy\n(2 rows)\n', r: LOOKUP },
  run: 'mrjoin join l r --on id --type anti',
  mended: { add: "--comment '('", rows: 'id|name\n3|Cy\n' },
});

for (const [program, l] of [
  ['psql', ' id | name\n----+------\n  1 | Ann\n(1 row)\n'],
  ['mysql', '+----+------+\n| id | name |\n+----+------+\n|  1 | Ann  |\n+----+------+\n'],
  ['Markdown', '| id | name |\n|---|---|\n| 1 | Ann |\n'],
]) {
  for (const key of ['--on id', '']) {
    check(`A table that ${program} drew, with ${key || 'no key'}`, {
      files: { l, r: key ? LOOKUP : BARE },
      run: `mrjoin join l r ${key}`,
      error: ['drawn for the screen'],
    });
  }
}

check("sqlcmd's dashes under the names", {
  files: { 'l.csv': 'id,name\n--,----\n1,Ann\n', r: LOOKUP },
  run: 'mrjoin join l.csv r --on id --type left',
  error: ['l.csv:2', 'dashes'],
});

check("Hive's separator is found, though cells hold tabs, commas and quotes", {
  files: { '000000_0': '1\x01"a,b\n2\x01c\td\n', r: BARE },
  run: 'mrjoin join 000000_0 r --select left.2,right.2 --output-format csv',
  rows: '"""a,b",x\nc\td,y\n',
});

check("Hive's separator is found by a name, and a result in it has no quoting", {
  files: { l: 'id\x01v\n1\x01"Big" box\n', r: LOOKUP },
  run: 'mrjoin join l r --on id --select v,w',
  rows: 'v\x01w\n"Big" box\x01x\n',
});

check("Spark's spelling of Hive's separator", {
  files: { l: '1\x01a\n' },
  run: "mrjoin join l l -d '\\u0001' --output-format tsv",
  rows: '1\ta\t1\ta\n',
});

check('The bar that ends a row of a .tbl file starts no column', {
  files: { 'nation.tbl': '0|ALGERIA|7|\n1|PERU||\n', 'region.tbl.1': '7|AFRICA|\n' },
  run: 'mrjoin join nation.tbl region.tbl.1 --left-on 3 --type left --pad --output-format csv',
  rows: '0,ALGERIA,7,7,AFRICA\n1,PERU,,,\n',
});

check('A .tbl file whose rows have no such bar keeps its empty last cells', {
  files: { 'l.tbl': '1|a\n2|\n', r: BARE },
  run: 'mrjoin join l.tbl r',
  rows: '1|a|1|x\n2||2|y\n',
});

check('Inch marks among bars swallow no rows', {
  files: { l: 'id|d\n1|"Big box\n2|pipe 5"\n', r: LOOKUP },
  run: 'mrjoin join l r --on id --select id,w',
  mended: { add: '--literal-quotes', rows: 'id|w\n1|x\n2|y\n' },
});

check("The options for R's row names work", {
  files: { 'l.csv': 'legs,coat colour\nfox,4,red\nowl,2,brown\n', 'r.csv': 'coat colour,hex\nred,f00\n' },
  run: "mrjoin join l.csv r.csv --on 'coat colour' --select 1,2,hex",
  mended: { add: "--left-skip 1 --left-names 'row,legs,coat colour'", rows: 'row,legs,hex\nfox,4,f00\n' },
});

check("R's write.table, as it is by default", {
  files: { l: '"id" "town"\n"1" 2 "New York"\n', r: LOOKUP },
  run: 'mrjoin join l r --on id --select town,w --output-format csv',
  mended: { add: '--left-skip 1 --left-names row,id,town', rows: 'town,w\nNew York,y\n' },
});

check("R's row names beside one column, with a numbered key", {
  files: { l: '"n"\n"1"\t5\n"2"\t6\n', r: LOOKUP },
  run: 'mrjoin join l r --on 1 --header --select 2,4',
  mended: { add: '--left-skip 1 --left-names row,n', rows: 'n\tw\n5\tx\n6\ty\n' },
});

check('Spaces between names are offered as the separator', {
  files: { l: 'id n\n1 5\n', r: LOOKUP },
  run: 'mrjoin join l r --on id',
  mended: { add: '--left-delimiter space', rows: 'id\tn\tid_right\tw\n1\t5\t1\tx\n' },
});

for (const [what, cell] of [
  ['tab', 'a\tb'],
  ['line break', 'a\nb'],
]) {
  check(`Excel's and pandas's TSV with a ${what} in a cell`, {
    files: { l: `1\t"${cell}"\t5\n2\tc\t6\n`, r: BARE },
    run: 'mrjoin join l r --select left.2,left.3 --output-format csv',
    error: ['l:1', what],
    mended: { add: '--csv-quotes', rows: `${what === 'tab' ? cell : `"${cell}"`},5\nc,6\n` },
  });
}

for (const [why, l] of [
  ["Python's csv module on Windows", '1,a,5\r\r\n2,b,6\r\r\n'],
  ['an old Mac file that gained a last LF', '1,a,5\r2,b,6\n'],
  ['an old Mac file with LF in a cell of its first row', '1,"a\nb",5\r2,b,6\r'],
  ['a CR in a cell of the first row', '1,a\rb,5\n2,b,6\n'],
  ['a quoted CR in the first row, and a bare one below', '1,"a\rb",5\r\n2,b\rc,6\r\n'],
]) {
  check(`Line ends: ${why}`, {
    files: { 'l.csv': l, r: BARE },
    run: 'mrjoin join l.csv r --type left --select left.1,left.3,right.2',
    rows: '1,5,x\n2,6,y\n',
  });
}

check('Each part has its own line ends', {
  files: { 'l/a': 'id\tv\r1\ta\r', 'l/b': 'id\tv\n2\tb\rc\n', r: LOOKUP },
  run: 'mrjoin join l r --on id --type left --select id,w',
  rows: 'id\tw\n1\tx\n2\ty\n',
});

const VCF = `##fileformat=VCFv4.2\n${'##INFO=<ID=DP,Description="Depth, total">\n'.repeat(30)}#CHROM\tPOS\tID\n1\t100\trs1\n2\t7\trs2\n`;
const SITES = 'CHROM\tPOS\n1\t100\n';
const VARIANT = '#CHROM\tPOS\tID\n1\t100\trs1\n';

check("A VCF file's header, with or without its sign", {
  files: { 'l.vcf': VCF, r: SITES },
  run: `mrjoin join l.vcf r --on CHROM,POS --comment '#' --type semi
    mrjoin join l.vcf r --left-on '#CHROM,POS' --right-on CHROM,POS --type semi
    mrjoin join l.vcf r --on 1,2 --header --comment '#' --type semi`,
  rows: VARIANT.repeat(3),
});

check("A VCF file's first line is not its header", {
  files: { 'l.vcf': VCF, r: SITES },
  run: 'mrjoin join l.vcf r --on 1,2 --header --type semi',
  mended: { add: '--left-skip 31', rows: VARIANT },
});

check("A GFF file's directives are no rows", {
  files: { 'l.gff': '##gff-version 3\n1\tsrc\tgene\n###\n3\tsrc\tgene\n', r: BARE },
  run: 'mrjoin join l.gff r --type anti',
  mended: { add: "--left-comment '#'", rows: '3\tsrc\tgene\n' },
});

check('Nor are its sequences', {
  files: { 'l.gff': '1\tsrc\tgene\t1\t9\t.\t+\t.\tID=g1\n##FASTA\n>1\nACGT\n', r: BARE },
  run: "mrjoin join l.gff r --type anti --comment '#'",
  error: ['l.gff:3', 'FASTA'],
});

check("A BED file's track line is no row", {
  files: { 'l.bed': 'browser position chr1:1-9\ntrack name="My peaks"\nchr1\t1\t5\nchr2\t2\t6\n', r: 'chr1\t1\n' },
  run: 'mrjoin join l.bed r --on 1,2 --type anti',
  mended: { add: '--left-skip 2', rows: 'chr2\t2\t6\n' },
});

check('A comment as wide as the rows does not displace the header below it', {
  files: { 'l.csv': '# exported, today\nid,v\n1,a\n', r: LOOKUP },
  run: "mrjoin join l.csv r --on 1 --header --comment '#'",
  rows: 'id,v,id_right,w\n1,a,1,x\n',
});

check("NumPy's header", {
  files: { 'l.csv': '# id,v\n1,0.5\n', r: LOOKUP },
  run: "mrjoin join l.csv r --on id --comment '#' --select v,w",
  rows: 'v,w\n0.5,x\n',
});

check('The encoding that is offered makes the keys match', {
  files: { 'l.csv': 'city,n\nMalmö,1\n', 'r.csv': encoded('city,m\nMalmö,x\n', 'windows-1252') },
  run: 'mrjoin join l.csv r.csv --on city',
  error: ['r.csv:2'],
  mended: { add: '--right-encoding windows-1252', rows: 'city,n,city_right,m\nMalmö,1,Malmö,x\n' },
});

check('ASCII with a byte-order mark joins a table in any encoding', {
  files: { l: '\ufeff1\ta\n', r: encoded('1\tö\n', 'latin1') },
  run: 'mrjoin join l r | iconv -f latin1 -t utf-8',
  rows: '1\ta\t1\tö\n',
});
