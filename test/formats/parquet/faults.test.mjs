import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { filesAt, join } from '../../support/library.mjs';
import { byHand, dataPage, footerOf, NO_MATCH, save, textOf, through, written } from './support.mjs';

const SMALL = written({ id: [1, 2, 3], name: ['a', null, 'c'] });

const DICTIONARY = [{ field_1: 2, field_7: { field_1: 1, field_2: 0 } }, [7, 0, 0, 0]];
const REPEATED = [{ name: 'v', type: 'INT32', repetition_type: 'REPEATED' }];
const DEEP = [...Array(200).fill({ name: 'v', num_children: 1, repetition_type: 'OPTIONAL' }), ...REPEATED];
/** A list's first entry and a billion more, which are all the dictionary's value. */
const BILLION = [0x80, 0xa8, 0xd6, 0xb9, 0x07];
const ENDLESS = [8, 0, 0, 0, 2, 0, ...BILLION, 1, 6, 0, 0, 0, ...BILLION, 1, 0];

test.each([
  ['cut', SMALL.subarray(0, -9), /is truncated: it has no footer/],
  ['text', Buffer.from('id,name\n1,a\n'), /this is not a Parquet file/],
  ['encrypted', Buffer.concat([SMALL.subarray(0, -1), Buffer.from('E')]), /is encrypted/],
  ['its footer alone', SMALL.subarray(60), /is damaged/],
  [
    'too few values',
    byHand('INT32', 2, [[dataPage(1), [1, 0, 0, 0]]]),
    /in column "v", there are fewer values than rows/,
  ],
  ['too many values', byHand('BOOLEAN', 1, [[dataPage(2), [3]]]), /more values than rows/],
  ['a short page', byHand('INT64', 1, [[dataPage(1), [1, 0, 0, 0]]]), /a page ends before its values do/],
  ['a wild index', byHand('INT32', 1, [DICTIONARY, [dataPage(1, 8), [1, 2, 1]]]), /not in its dictionary/],
  [
    'a page of gigabytes',
    byHand('INT32', 1, [[{ field_2: 2e9, ...dataPage(1) }, [0]]]),
    /swell to 1908 MB, and the limit is 256/,
  ],
  ['deltas of gigabytes', byHand('INT64', 1e9, [[dataPage(1e9, 5), [128, 1, 4, 1, 0]]]), /would swell/],
  [
    'an endless list',
    byHand('INT32', 1, [DICTIONARY, [dataPage(1e9, 8), ENDLESS]], { schema: REPEATED }),
    /longer than 65536/,
  ],
  ['LZO', byHand('INT32', 1, [[dataPage(1), [1, 0, 0, 0]]], { codec: 'LZO' }), /compressed with LZO/],
  ['a deep schema', byHand('INT32', 1, [], { schema: DEEP }), /more than 100 levels deep/],
])('%s is refused, and leaves no output', async (_, bytes, message) => {
  const at = filesAt({ ...NO_MATCH, 't.parquet': bytes });
  const run = through(at('t.parquet'), at, { output: at('out.parquet'), maxRowSize: '64k' }).run();
  await expect(run).rejects.toMatchObject({
    code: 'BAD_FILE',
    file: at('t.parquet'),
    message: expect.stringMatching(message),
  });
  expect(existsSync(at('out.parquet'))).toBe(false);
});

test('a changed byte gives rows or a refusal, and in our own pages never other rows', async () => {
  const at = filesAt(NO_MATCH);
  const table = `SELECT i, 'name ' || i % 4 AS name, [i, NULL] list, i / 3 ratio FROM range(40) t(i)`;
  await save(table, at('theirs.parquet'), ', PARQUET_VERSION V2');
  await through(at('theirs.parquet'), at, { output: at('ours.parquet') }).run();
  const right = await textOf(at('ours.parquet'), at);
  const { MRJOIN_RUNS = 1, MRJOIN_SEED = 1 } = process.env;
  for (const name of ['theirs.parquet', 'ours.parquet']) {
    const bytes = readFileSync(at(name));
    const pagesEnd = bytes.length - 8 - footerOf(at(name)).metadata_length;
    for (let run = 0; run < 40 * MRJOIN_RUNS; run++) {
      const place = 4 + (((run + 1000 * (MRJOIN_SEED % 1e6)) * 7919) % (bytes.length - 4));
      writeFileSync(at('bad.parquet'), bytes.with(place, bytes[place] ^ (1 << (run % 8))));
      const text = await textOf(at('bad.parquet'), at).catch((error) => {
        expect(error.code, `${error.message} at ${place}`).toBe('BAD_FILE');
        return right;
      });
      if (name === 'ours.parquet' && place < pagesEnd) expect(text, `at ${place}`).toBe(right);
    }
  }
});

test("a type that can't be carried is refused by its column's name, unless that is not wanted", async () => {
  const at = filesAt(NO_MATCH);
  await save('SELECT 1 id, [INTERVAL 3 DAY] waits', at('t.parquet'));
  await expect(textOf(at('t.parquet'), at)).rejects.toThrow(/column "waits" holds INTERVAL.*\n.*--select or --drop/);
  expect(await textOf(at('t.parquet'), at, { select: 'id' })).toBe('id\n1\n');
});

test('text that is not UTF-8 is not written as a string', async () => {
  const at = filesAt({ 'l.csv': Buffer.from('id,city\n1,K\xf6ln\n', 'latin1'), 'r.csv': 'id\n1\n' });
  const job = join([at('l.csv'), at('r.csv')], { on: 'id', output: at('o.parquet') });
  await expect(job.run()).rejects.toThrow(/column "city" has .* not UTF-8.*\n.*--left-encoding/);
});
