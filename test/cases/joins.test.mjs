// Keys, nulls and rows that join tools get wrong.
import { check, encoded } from './check.mjs';

check('Repeated keys on both sides give every pair, and repeated rows are kept', {
  files: { l: 'k\ta\nk\ta\n', r: 'k\t1\nk\t2\n' },
  run: 'mrjoin join l r',
  rows: 'k\ta\tk\t1\nk\ta\tk\t1\nk\ta\tk\t2\nk\ta\tk\t2\n',
});

check('A semi join gives a left row once, however many partners it has', {
  files: { l: '1\ta\n2\tb\n', r: '1\tx\n1\ty\n' },
  run: 'mrjoin-map --left l --right r | sort | mrjoin-reduce --type semi',
  rows: '1\ta\n',
});

check('Empty keys match nothing, and outer joins keep their rows', {
  files: { l: '\ta\n\\N\tb\n', r: '\tx\n\\N\ty\n' },
  run: 'mrjoin join l r --type full',
  rows: '\ta\tNULL\n\\N\tb\tNULL\nNULL\t\tx\nNULL\t\\N\ty\n',
});

check('Keys are text: zeros count, long integers stay whole, and NA is Namibia', {
  files: { l: '007\ta\n9007199254740993\tb\nNA\tc\n', r: '7\tx\n9007199254740992\ty\nNA\tz\n' },
  run: 'mrjoin join l r',
  rows: 'NA\tc\tNA\tz\n',
});

check('--numeric is exact, and leaves the output as it was', {
  files: { l: '007\ta\n9007199254740993\tb\n', r: '7.0\tx\n9007199254740992\ty\n' },
  run: 'mrjoin join l r --numeric',
  rows: '007\ta\t7.0\tx\n',
});

check("The parts of a composite key don't run together", {
  files: { l: 'a\tbc\t1\nx\ty\t2\n', r: 'ab\tc\t3\nx\ty\t4\n' },
  run: 'mrjoin join l r --on 1,2 --strategy repartition',
  rows: 'x\ty\t2\tx\ty\t4\n',
});

check("Keys that are names of JavaScript's own are ordinary keys", {
  files: { l: '__proto__\ta\nconstructor\tb\n', r: '__proto__\tx\n' },
  run: 'mrjoin join l r --type left',
  rows: '__proto__\ta\t__proto__\tx\nconstructor\tb\tNULL\n',
});

check('A key in the last column still matches when one file has Windows line ends and no final one', {
  files: { l: 'a\t1\r\nb\t2', r: '\ufeff1\tx\n\n2\ty\n' },
  run: 'mrjoin-map --left l --right r --left-on 2 --right-on 1 | sort | mrjoin-reduce',
  rows: 'a\t1\t1\tx\nb\t2\t2\ty\n',
});

check('Trailing empty cells are kept', {
  files: { l: '1\t\t\n', r: '1\tx\t\n' },
  run: 'mrjoin-map --left l --right r | sort | mrjoin-reduce',
  rows: '1\t\t\t1\tx\t\n',
});

check("Bytes that aren't UTF-8 go through untouched, and different ones don't match", {
  files: { l: encoded('张三\t北京\n李四\t上海\n', 'gbk'), r: encoded('张三\t工程师\n', 'gbk') },
  run: 'mrjoin-map --left l --right r | sort | mrjoin-reduce | iconv -f gbk -t utf-8',
  rows: '张三\t北京\t张三\t工程师\n',
});

check("One file's name ends with the other's", {
  files: { 'user.txt': '1\ta\n', 'poweruser.txt': '1\tx\n' },
  run: 'for f in user.txt poweruser.txt; do mapreduce_map_input_file=hdfs://localhost/in/$f mapreduce_map_input_start=0 mapreduce_task_id=task_1_0001_m_000000 mrjoin-map --left user.txt --right poweruser.txt < $f; done | sort | mrjoin-reduce',
  rows: '1\ta\t1\tx\n',
});

check('A header comes out even when no row matches, and a taken name gets a suffix', {
  files: { l: 'id\tname\n1\ta\n', r: 'id\tname\n2\tb\n' },
  run: 'mrjoin join l r --on id',
  rows: 'id\tname\tid_right\tname_right\n',
});

check('A left join with a table that has only a header keeps the full width', {
  files: { l: 'id\tname\n1\ta\n', r: 'uid\tcity\n' },
  run: 'mrjoin join l r --left-on id --right-on uid --type left',
  rows: 'id\tname\tuid\tcity\n1\ta\tNULL\tNULL\n',
});

check('Forgetting sort is an error, not a short answer', {
  files: { l: '1\ta\n2\tb\n', r: '1\tx\n2\ty\n' },
  run: 'mrjoin-map --left l --right r | mrjoin-reduce',
  error: ['sort'],
});

check('An output that is an input is refused, and the input is whole', {
  files: { l: '1\ta\n', r: '1\tx\n' },
  run: '! mrjoin join l r -o ./l --overwrite && cat l',
  rows: '1\ta\n',
});

check('Names that hold the words child and parent are ordinary, and a repeated edge counts once', {
  files: { e: 'child parent\nRothschild parent\nRothschild parent\nparent Transparent\n' },
  run: 'cat e | mrjoin-map --self-join | sort | mrjoin-reduce',
  rows: 'Rothschild\tTransparent\n',
});

check('With tabs, names may hold spaces; roots are no edges', {
  files: { e: 'Ann Lee\tBo Lee\nBo Lee\tCy Lee\nCy Lee\t\n' },
  run: 'mrjoin self-join e --via',
  rows: 'Ann Lee\tCy Lee\tBo Lee\n',
});
