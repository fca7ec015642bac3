// Fuzzy joins: what a score means, and how --fuzzy meets the other options. `oracle/fuzzy.test.mjs` checks the search.
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ByteBuffer } from '../../src/base/byte-buffer.js';
import { viewOf } from '../../src/base/bytes.js';
import { appendWords, wordsOf } from '../../src/rules/fuzzy/words.js';
import { forAll } from '../oracle/property.mjs';
import { bytesOf, filesAt, join, lines, rowsOf } from '../support/library.mjs';
import { bash } from '../support/shell.mjs';

const FILES = {
  'l.csv': 'payee,land\nNorthwnd Traders Ltd,GB\n"GLOBEX, Corp.",US\nZzyzx,GB\n',
  'r.csv': 'id,name,land\n1,Northwind Traders Ltd,GB\n2,Globex Corp,US\n3,Southwind Farms Ltd,GB\n',
  'scored.csv': 'payee,score\nglobex corp,7\n',
  'rated.csv': 'name,Score\nGlobex Corp,9\n',
  'owners.csv': 'firm,owner\nGlobex Corp.,Hank\nNorthwind Traders Ltd,Nancy\n',
  'lands.csv': 'code,country\nGB,Britain\nUS,America\n',
  'bare-l.tsv': 'Globex corp\t1\nOther\t2\n',
  'bare-r.tsv': 'GLOBEX CORP\t3\nUnlike\t4\n',
};

/** Joins two of FILES, and gives the result as text. The tables of steps are named like them. */
async function textOf(tables, options, files = FILES) {
  const at = filesAt(files);
  const steps = options.with?.map((step) => ({ ...step, table: at(step.table) }));
  return String(await bytesOf((output) => join(tables.map(at), { ...options, with: steps, output })));
}

const payees = (options) => textOf(['l.csv', 'r.csv'], { fuzzy: 'payee=name', minScore: 0.5, ...options });

/** Gives each left text's best right text and its score. */
async function bestOf(lefts, rights) {
  const [left, right] = [lefts.map((text) => ({ text })), rights.map((name) => ({ name }))];
  return join(left, right, { fuzzy: 'text=name', minScore: 0, select: 'name,score' }).toArray();
}

describe('scores', () => {
  test('a score is quoted where its point is the separator', async () => {
    expect(await payees({ select: 'id,score', outputDelimiter: '.' })).toMatch(/^id\.score\n1\."0\.\d+"\n2\.1\n$/);
  });

  test('names match in spite of a typing error, and one that is like none does not', async () => {
    expect(await payees({ type: 'left', select: 'payee,id' })).toBe(
      'payee,id\nNorthwnd Traders Ltd,1\n"GLOBEX, Corp.",2\nZzyzx,\n',
    );
  });

  test.each([
    ['São Paulo', 'SAO-PAULO'],
    ['Wal Mart', 'walmart'],
    ['I.B.M.', 'IBM'],
    ['O’Neil & Sons', "o'neil sons"],
    ['Straße 1 2', 'STRASSE12'],
    ['ΟΔΥΣΣΕΑΣ Α', 'Οδυσσέαςα'],
    ['Łódź', 'Lo\u0301dz'],
    ['東京 タワー。', '東京タワー'],
    ['ＡＢＣ　１２', 'abc12'],
    ['two\nlines\t', 'two\u00a0li\u00adnes'],
  ])('%j and %j score 1', async (a, b) => {
    expect(await bestOf([a], [`${b} x`, b])).toEqual([{ name: b, score: 1 }]);
    expect(await bestOf([b], [a])).toEqual([{ name: a, score: 1 }]);
  });

  test.each([
    ['C++', 'C'],
    ['aaaaa', 'aaaaaa'],
    ['a b a c a', 'a c a b a'],
  ])('%j and %j score less than 1', async (a, b) => {
    expect((await bestOf([a], [b]))[0].score).toBeLessThan(1);
  });

  test.each([
    ['Sony WH1000XM4 headphones', 'Sony WH-1000XM4 Wireless Headphones', ['Sony WH-1000XM3 Wireless Headphones']],
    ['Canon EOS 90D body', 'Canon EOS 90D Digital Camera', ['Canon EOS 80D Digital Camera', 'Canon EOS 900D Camera']],
    ['Smith, John', 'John Smith', ['Smith, Joan', 'John Smyth']],
    ['IBN', 'IBM', ['ABB', 'NBC']],
    ['北京市海淀', '北京市海淀区', ['北京市朝阳区', '上海市']],
    ['トヨタ自動車', 'トヨタ自動車株式会社', ['日産自動車株式会社', 'トヨタ紡織']],
    ['ธนาคารกรุงเทพ', 'ธนาคารกรุงเทพจำกัด', ['ธนาคารกรุงไทย']],
  ])('%j is most like %j', async (text, best, others) => {
    expect(await bestOf([text], [...others, best])).toMatchObject([{ name: best }]);
  });

  test('ASCII is folded as any other text is', () =>
    forAll(fc.string({ unit: 'grapheme-ascii', maxLength: 30 }), 500, (text) => {
      const words = new ByteBuffer();
      appendWords(viewOf(Buffer.from(text)), 0, text.length, words);
      expect(words.take().toString()).toBe(wordsOf(text));
    }));

  test('the longest texts that are allowed are compared', async () => {
    const long = (from) => lines(3333, (n) => String.fromCodePoint(0x4e00 + from + n)).replaceAll('\n', '');
    const others = Array.from({ length: 20 }, (_, n) => `other ${n}`);
    const [{ name, score }] = await bestOf([long(0)], [long(2000), long(100), '+'.repeat(10_000), ...others]);
    expect([name === long(100), score > 0.9]).toEqual([true, true]);
  });

  test('a null, an empty text and a text of punctuation match nothing, even each other', async () => {
    const files = { 'l.csv': 'n,t\n1,\n2,NA\n3,?!\n4,na\n', 'r.csv': 't,m\n,5\nNA,6\n?!,7\n' };
    const options = { fuzzy: 't', minScore: 0, null: 'NA', select: 'n,m', matchNulls: true };
    expect(await textOf(['l.csv', 'r.csv'], options, files)).toBe('n,m\n');
    expect(await bestOf([null, ''], [null, '', 'n'])).toEqual([]);
  });
});

describe('the column score', () => {
  test('comes last, and is seen by --where, --select and --group-by', async () => {
    expect(await payees({ where: 'score = 1' })).toBe(
      'payee,land,id,name,land_right,score\n"GLOBEX, Corp.",US,2,Globex Corp,US,1\n',
    );
    expect(await payees({ select: 'score, score as again, id, score > 0.9 as sure', where: 'id = 2' })).toBe(
      'score,again,id,sure\n1,1,2,true\n',
    );
    expect(await payees({ groupBy: 'land', select: 'land, max(score) = 1 as exact', sorted: true })).toBe(
      'land,exact\nGB,false\nUS,true\n',
    );
  });

  test("takes its name from a table's own column", async () => {
    const tables = ['scored.csv', 'rated.csv'];
    const options = { fuzzy: 'payee=name', where: 'score <= 1 and left.score = 7' };
    expect(await textOf(tables, options)).toBe(
      'payee,score_left,name,Score_right,score\nglobex corp,7,Globex Corp,9,1\n',
    );
    expect(await textOf(tables, { ...options, select: 'right.score, score' })).toBe('Score_right,score\n9,1\n');
  });

  test('keeps its name to itself if both tables have a column of that name', async () => {
    const tables = ['scored.csv', 'scored.csv'];
    const options = { fuzzy: 'payee', select: 'left.score,score,right.score' };
    const expected = 'score_left,score,score_right\n7,1,7\n';
    expect(await textOf(tables, options)).toBe(expected);
    expect(await textOf(tables, { ...options, on: 'score', coalesce: true })).toBe(expected);
  });

  test('is a number in a typed result, and null for a row with no partner', async () => {
    const options = { type: 'left', select: 'id,score', leftWhere: "payee not like 'N%'", outputFormat: 'jsonl' };
    expect(await payees(options)).toBe('{"id":"2","score":1}\n{"id":null,"score":null}\n');
  });

  test('follows the cells of tables with no header', async () => {
    expect(await textOf(['bare-l.tsv', 'bare-r.tsv'], { fuzzy: 1, where: 'score > 0.5' })).toBe(
      'Globex corp\t1\tGLOBEX CORP\t3\t1\n',
    );
  });
});

describe('with other options', () => {
  test('--where takes pairs away, and --right-where makes room for the next best', async () => {
    expect(await payees({ minScore: 0.1, where: 'id != 1', select: 'id' })).toBe('id\n2\n');
    expect(await payees({ minScore: 0.1, rightWhere: 'id != 1', select: 'id' })).toBe('id\n3\n2\n');
  });

  test('each column may be an expression', async () => {
    const fuzzy = "split_part(payee, ' ', 2)=split_part(name, ' ', 2)";
    expect(await payees({ fuzzy, on: 'lower(land)', select: 'id,score' })).toBe('id,score\n1,1\n2,1\n');
  });

  test('a chain has a score for each fuzzy step, and may look up before and after', async () => {
    const steps = [
      { table: 'lands.csv', on: 'land=code' },
      { table: 'r.csv', fuzzy: 'payee=name' },
      { table: 'owners.csv', fuzzy: 'name=firm', as: 'o', oneToOne: true },
      { table: 'lands.csv', on: 'r.land=code', as: 'again' },
    ];
    const options = { with: steps, minScore: 0.5, select: 'owner, country_again, score = 1 as exact, score_o' };
    expect(await textOf(['l.csv'], options)).toBe(
      'owner,country_again,exact,score_o\nNancy,Britain,false,1\nHank,America,true,1\n',
    );
  });

  test('--fill, --indicator, --coalesce and --prefix-tables shape the result around the score', async () => {
    const options = { on: 'land', type: 'full', fill: '-', indicator: 'side', coalesce: true, prefixTables: true };
    expect(await payees({ ...options, leftWhere: "payee not like 'N%'", rightWhere: 'id > 1' })).toBe(
      'l_payee,land,r_id,r_name,score,side\n"GLOBEX, Corp.",US,2,Globex Corp,1,both\nZzyzx,GB,-,-,-,left\n-,GB,3,Southwind Farms Ltd,-,right\n',
    );
  });

  test('a typed key is compared and sorted by value, and a number is compared as its text', async () => {
    const at = filesAt({});
    const rows = [10, 9].map((shop) => ({ shop, code: 4711 }));
    await join(rows, rows, { on: 'shop', type: 'semi', output: at('codes.parquet') }).run();
    const asked = ['10.0', '09'].map((shop) => ({ shop, code: '47-11' }));
    const options = { on: 'shop', fuzzy: 'code', sorted: true, select: 'right.shop, score' };
    expect(await join(asked, at('codes.parquet'), options).toArray()).toEqual(
      [9, 10].map((shop) => ({ shop, score: 1 })),
    );
  });

  test('a left table from a pipe is paired one to one like a file', async () => {
    const line = 'cat l.csv | mrjoin join - r.csv --fuzzy payee=name --one-to-one --select id --min-match 60% -q';
    expect(await bash(line, { cwd: filesAt(FILES)() })).toMatchObject({ status: 0, stdout: 'id\n1\n2\n' });
  });

  test('an empty table on either side gives no pair', async () => {
    const files = { ...FILES, 'none.csv': 'payee,name\n' };
    const options = { fuzzy: 'payee=name', type: 'full', select: 'count(*) as n, count(score) as pairs' };
    expect(await textOf(['l.csv', 'none.csv'], options, files)).toBe('n,pairs\n3,0\n');
    expect(await textOf(['none.csv', 'r.csv'], { ...options, oneToOne: true }, files)).toBe('n,pairs\n3,0\n');
  });

  test('many copies of one text are paired in turn', async () => {
    const rows = (text) => Array.from({ length: 20_000 }, (_, n) => ({ n, text }));
    const options = { fuzzy: 'text', oneToOne: true, where: 'n = n_right', select: 'count(*) as pairs' };
    expect(await join(rows('Globex Corp'), rows('Globex Corps'), options).toArray()).toEqual([{ pairs: 20_000 }]);
  });

  test('the page and the sheet show the doubtful pairs', async () => {
    const at = filesAt({
      ...FILES,
      'r.csv': `${FILES['r.csv']}4,Northwind Traders <b>Ltd,GB\n5,Globex Corp,US\n6,Zzyzx Road Mines,GB\n`,
    });
    const run = (report) =>
      bytesOf((output) => join(at('l.csv'), at('r.csv'), { fuzzy: 'payee=name', report, output }));
    await Promise.all([run(at('page.html')), run(at('sheet.xlsx'))]);
    const sheet = await rowsOf(join(at('sheet.xlsx'), [{ one: 1 }], { type: 'cross', leftHeader: false }));
    for (const text of [readFileSync(at('page.html'), 'utf8'), JSON.stringify(sheet)]) {
      for (const part of ['Matches by score', 'The weakest matches', 'The closest calls', 'Zzyzx Road Mines'])
        expect(text).toContain(part);
    }
  });
});

describe('refusals', () => {
  test.each([
    [{ minScore: 80 }, 'Give a number from 0 to 1, such as 0.8.'],
    [{ minScore: -1 }, 'is not a score'],
    [{ top: 0 }, 'is out of range'],
    [{ top: 2, oneToOne: true }, 'gives it at most one'],
    [{ fuzzy: 'payee,land=name,land' }, 'has 2 left and 2 right columns'],
    [{ fuzzy: undefined, on: 'land' }, '--min-score does nothing without --fuzzy'],
    [{ fuzzy: 'payee' }, 'Pair it with a right column: --fuzzy payee=COLUMN'],
    [{ asOf: 'land' }, '--as-of and --fuzzy are both given'],
    [{ rightKeep: 'first' }, '--right-keep has nothing to choose from'],
    [{ agg: 'count(*) as n' }, 'use --group-by'],
    [{ validate: '1:1' }, 'Give --one-to-one'],
    [{ update: true }, 'it takes no --fuzzy'],
    [{ type: 'cross' }, 'it takes no --fuzzy'],
  ])('%j', (options, message) => expect(payees(options)).rejects.toThrow(message));

  test.each([
    ['too long', `name\nfine\n${'x'.repeat(10_001)}\n`, /r\.csv:3: --fuzzy compares texts of up to 10,000 bytes/],
    ['not UTF-8', Buffer.from('name\nfine\nM\xfcller\n', 'latin1'), /r\.csv:3: .*not UTF-8.*--right-encoding/s],
  ])('a text that is %s has its file and line', (_, text, message) =>
    expect(textOf(['l.csv', 'r.csv'], { fuzzy: 'payee=name' }, { ...FILES, 'r.csv': text })).rejects.toThrow(message),
  );

  test('a text that an earlier step has carried has its own file and line', async () => {
    const files = { ...FILES, 'l.csv': Buffer.from('payee,land\nfine,FR\nM\xfcller,GB\n', 'latin1') };
    const steps = [
      { table: 'lands.csv', on: 'land=code' },
      { table: 'r.csv', fuzzy: 'payee=name' },
    ];
    await expect(textOf(['l.csv'], { with: steps }, files)).rejects.toThrow(/l\.csv:3: .*not UTF-8/);
  });

  test.each([
    ['right table', ['l.csv', 'many.csv'], { fuzzy: 'payee=name' }],
    ['left table under --one-to-one', ['many.csv', 'r.csv'], { fuzzy: 'name', oneToOne: true }],
  ])('a %s that does not fit is refused with a --memory that is enough', async (_, tables, options) => {
    const files = { ...FILES, 'many.csv': `name\nGlobex Corp\n${lines(20_000, (n) => `firm ${n * 7919}`)}` };
    const within = (memory) => textOf(tables, { ...options, select: 'score', memory }, files);
    const { message } = await within('1m').catch((error) => error);
    expect(message).toMatch(/many\.csv: --fuzzy has to hold .* but there is room for only 1 MB/);
    expect(await within(/--memory (\d+m)/.exec(message)[1])).toBe('score\n1\n');
  });
});
