// Tables of JSON Lines whose keys and types show only in later splits. The fake cluster and the real one both join them.
const lines = (count, rowOf) => Array.from({ length: count }, (_, row) => `${JSON.stringify(rowOf(row))}\n`).join('');

const event = (row) => ({
  id: row % 3,
  amount: row === 150 ? 1.5 : row,
  ...(row > 100 && { user: { name: `user ${row}` } }),
  ...(row === 199 && { last: true }),
});

export const FILES = {
  'events/a.jsonl': lines(200, event),
  'events/b.jsonl': lines(2, (id) => ({ other: [id], id })),
  'bad.jsonl': `${lines(100, event)}\n${lines(79, event)}{"id":}\n${lines(100, event)}nor this\n`,
  'names.csv': 'id,name\n1,one\n2,two\n',
};

/** These options make every table count as large, and cut a file of `splitBytes` or more into several splits. */
export const asIfLarge = (splitBytes = 3000) => [
  ...['-D', 'mrjoin.driver.bytes=1', '-D', `mapreduce.input.fileinputformat.split.maxsize=${splitBytes}`],
];

export { lines };
