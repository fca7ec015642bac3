// A .json file that is one list of objects, or an object with one such list.
import { readFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { filesAt } from '../../support/library.mjs';
import { NO_MATCH, textOf, through } from '../parquet/support.mjs';

const ROWS = [
  { id: 1, text: 'a "}], \\', more: [{ deep: [] }] },
  { id: 2, text: 'é  é', more: null },
];
const LINES = ROWS.map((row) => `${JSON.stringify(row)}\n`).join('');

function read(name, content, options) {
  const at = filesAt({ ...NO_MATCH, [name]: content });
  return textOf(at(name), at, { outputFormat: undefined, ...options });
}

test.each([
  ['on one line', 't.json', JSON.stringify(ROWS)],
  [
    'with indents, CRLF and a byte-order mark',
    't.json',
    `\ufeff\n${JSON.stringify(ROWS, null, 2).replaceAll('\n', '\r\n')}\n`,
  ],
  [
    'inside an object',
    't.json',
    JSON.stringify({ note: '[{', meta: { links: [{}] }, tags: ['x'], none: [], data: ROWS, next: {} }),
  ],
  ['compressed', 't.json.gz', gzipSync(JSON.stringify({ data: ROWS }, null, 1))],
])('a list %s is its rows', async (_, name, content) => {
  expect(await read(name, content)).toBe(LINES);
});

test('a stream is read under --format json, across its chunks and beyond the size of a row', async () => {
  const at = filesAt(NO_MATCH);
  const rows = Array(6000).fill(ROWS).flat();
  for (const json of [JSON.stringify(rows), JSON.stringify({ rows }, null, 1)]) {
    const text = await textOf(Readable.from([json]), at, {
      leftFormat: 'json',
      outputFormat: 'jsonl',
      maxRowSize: '64k',
    });
    expect(text === LINES.repeat(6000)).toBe(true);
  }
});

test('JSON Lines stay rows, even if a row has a list of objects', async () => {
  const row = '{"id":1,"items":[{"n":1}]}\n';
  expect(await read('t.json', row + row)).toBe(row + row);
  for (const name of ['t.jsonl', 'part-00000-c000.json']) expect(await read(name, row)).toBe(row);
  expect(await read('t.json', row, { leftFormat: 'jsonl' })).toBe(row);
});

test('an object around an empty list has no rows, unless that list looks like a cell', async () => {
  for (const page of ['{"count":0,"rows":[]}', '{"data":[],"errors":[]}', '{"total_count":0,"orders":[]}']) {
    expect(await read('t.json', page)).toBe('');
  }
  const row = '{"id":1,"tags":[]}\n';
  expect(await read('t.json', row)).toBe(row);
});

test('the parts of a folder are objects around lists only if all of them are', async () => {
  const page = '{"items":[{"n":1}]}\n';
  const at = filesAt({
    ...NO_MATCH,
    'pages/a.json': '{"items":[]}',
    'pages/b.json': page,
    'rows/a.json': page,
    'rows/b.json': page + page,
  });
  expect(await textOf(at('pages'), at)).toBe('n\n1\n');
  expect(await textOf(at('rows'), at, { outputFormat: 'jsonl' })).toBe(page.repeat(3));
});

test.each([
  ['[\n{\n"a": 1\n},\n{\n"a": 1 2\n}]', /t.json:5: this is not JSON/],
  ['[{"a":1},\n7]', /t.json:2: an object should follow here/],
  ['[{"a":1},]', /an object should follow here/],
  ['[{"a":1} {"a":2}]', /a comma or \] should follow here/],
  ['[{"a":1}]\n[{"a":2}]', /t.json:2: nothing should follow here/],
  ['[{"a":1},{"a":2}', /ends inside its JSON/],
  ['{"data":[{"a":1}]', /ends inside its JSON/],
  ['{"users":[{"a":1}],"orders":[{"a":1}]}', /more than one list of objects, such as "users" and "orders"/],
])('%j is refused', async (content, message) => {
  await expect(read('t.json', content)).rejects.toThrow(message);
});

test('a result that is named .json is a list, which reads back', async () => {
  const at = filesAt({ ...NO_MATCH, 't.jsonl': LINES });
  await through(at('t.jsonl'), at, { output: at('all.json') }).run();
  await through(at('t.jsonl'), at, { output: at('none.json'), type: 'semi' }).run();
  expect(['all.json', 'none.json'].map((name) => JSON.parse(readFileSync(at(name), 'utf8')))).toEqual([ROWS, []]);
  expect(await textOf(at('all.json'), at, { outputFormat: 'jsonl' })).toBe(LINES);
  expect(await textOf(at('none.json'), at)).toBe('');
});
