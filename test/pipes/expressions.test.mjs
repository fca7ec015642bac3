import { check } from '../cases/check.mjs';

const files = { l: 'US.MS\t5\nUS.TX\t1\nNULL\t9\nshort\n', r: 'US\tUnited States\n', n: '10.0\tten\n2\ttwo\n' };
const COUNTRY = `--left-on "split_part(#1, '.', 1)"`;
const pipe = (map, reduce = '') => `mrjoin-map ${map} | sort | mrjoin-reduce ${reduce}`;

check('the bare mapper filters, and computes a key', {
  files,
  run: pipe(`--left l --right r ${COUNTRY} --right-on 1 --left-where '#2 > 2'`),
  rows: 'US.MS\t5\tUS\tUnited States\n',
});

check('a computed key may be null, and the reducer picks its columns as ever', {
  files,
  run: pipe(`--left l --right r --on "lower(left(#1, 2))=lower(#1)"`, '--type left --select left.1,right.2'),
  rows: 'US.MS\tUnited States\nUS.TX\tUnited States\nNULL\tNULL\nshort\tNULL\n',
});

check('conditions add up, and each reads its own side of a stream of both', {
  files: { both: 'a\t1\nb\t2\nc\t3\na\tx\t1\nb\ty\t1\nc\tz\t0\n' },
  run: pipe(
    `both --left-width 2 --right-width 3 --left-where '#2 > 1' --left-where '#2 < 9' --right-where '#3 = 1'`,
    '--coalesce',
  ),
  rows: 'b\t2\ty\t1\n',
});

check('a key that is computed as a number is compared by its value', {
  files,
  run: pipe("--left l --right n --left-on '#2 * 2'"),
  rows: 'US.MS\t5\t10.0\tten\nUS.TX\t1\t2\ttwo\n',
});

check('the mapper of one side needs both keys to compare values', {
  files,
  run: "mrjoin-map --side left --left-on '#2 * 2' < l",
  error: ['both --left-on and --right-on'],
});

for (const widths of ['', '--left-width 2 --right-width 2']) {
  check(`--coalesce ${widths} is refused beside a computed key`, {
    files,
    run: pipe(`--left l --right r ${COUNTRY}`, `--coalesce ${widths}`),
    error: ["the mapper's key is computed", '--select'],
  });
}

check('a kind that first rows would decide has to be given by a cast', {
  files,
  run: pipe("--left l --right r --left-where '#1 < #2'"),
  error: ['first rows', '#1::varchar'],
});

check('the cast settles it', {
  files,
  run: pipe(`--left l --right r --left-where "#1::varchar < 'US.N'"`, '--type anti'),
  rows: 'US.MS\t5\n',
});

check('a cell that does not fit has its file and line', {
  files,
  run: pipe("--left l --right r --right-where '#2 > 0'"),
  error: ['r:1', 'try_cast'],
});

check('a name is refused in an expression', {
  files,
  run: pipe("--left l --right r --left-where 'qty > 0'"),
  error: ['no header is read here', '#3'],
});

check('regular expressions, whose library is compiled only when it is needed, work too', {
  files,
  run: pipe(`--left l --right r --left-on "regexp_extract(#1, '^[A-Z]+')" --left-where "regexp_matches(#1, 'S$')"`),
  rows: 'US.MS\t5\tUS\tUnited States\n',
});
