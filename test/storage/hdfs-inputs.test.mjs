import { expect, test } from 'vitest';
import { literally, parseListing } from '../../src/storage/hadoop/hdfs.ts';
import { visibleFiles } from '../../src/storage/hadoop/hdfs-inputs.ts';

const LISTING = `Found 3 items
drwxr-xr-x   - ann Domain Users          0 2026-01-02 03:04 hdfs:///_in/t/_temporary
-rw-r--r--+  3 ann Domain Users          5 2026-01-02 03:04 hdfs:///_in/t/_temporary/part-9
-rw-r--r--   3 ann staff 12345678901 2026-01-02 03:04 hdfs:///_in/t/copy 2 2025-01-01 00:00 x
-rw-r--r--   3 ann staff          0 2026-01-02 03:04 hdfs:///_in/t/_SUCCESS
-rw-r--r--   3 ann staff          7 2026-01-02 03:04 hdfs:///_in/t/a/part-0
`;

test('a listing gives sizes and whole names', () => {
  expect(parseListing(LISTING).slice(0, 3)).toEqual([
    { uri: 'hdfs:///_in/t/_temporary', isFolder: true, size: 0 },
    { uri: 'hdfs:///_in/t/_temporary/part-9', isFolder: false, size: 5 },
    { uri: 'hdfs:///_in/t/copy 2 2025-01-01 00:00 x', isFolder: false, size: 12345678901 },
  ]);
});

test.each(['hdfs:///_in/t', 'hdfs://host:8020/_in/t/', 'hdfs:///_in/t/*'])('%s leaves hidden names out', (input) => {
  expect(visibleFiles(input, parseListing(LISTING)).map(({ size }) => size)).toEqual([7, 12345678901]);
});

test('a hidden file that is named outright is read', () => {
  expect(visibleFiles('hdfs:///_in/t/_SUCCESS', [parseListing(LISTING)[3]])).toHaveLength(1);
});

test("a file's name is not taken for a glob", () => {
  expect(literally('hdfs:///a[1]{b}*')).toBe('hdfs:///a\\[1\\]\\{b\\}\\*');
});
