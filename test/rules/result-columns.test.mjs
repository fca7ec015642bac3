import { expect, test } from 'vitest';
import { parseColumns } from '../../src/rules/columns';
import { ResultColumns } from '../../src/rules/result-columns';

const tablesOf = (headers) =>
  headers.map((header) => header.split(',')).map((names) => ({ names, width: names.length, key: [0] }));

test.each([
  [['id,a', 'id,a'], undefined, 'id,a,id_right,a_right'],
  [['id,id_right', 'id'], undefined, 'id,id_right,id_right2'],
  [['id', 'id,id_right'], undefined, 'id,id_right2,id_right'],
  [['id', 'id', 'id'], undefined, 'id,id_right,id_right2'],
  [['id,a', 'id,a'], 'right.a', 'a'],
  [['id,a', 'id,a'], 'a_right', 'a_right'],
  [['id,a', 'id,a'], 'r.2,l.A', 'a_right,a'],
  [['id', 'id', 'id'], 'id_right,3.id', 'id_right,id'],
  [['id', 'id', 'id'], '3.id,id,id_right', 'id_right2,id,id_right'],
  [['id,r.1', 'key'], 'r.1', 'r.1'],
])('the headers %j with --select %s give %s', (headers, list, names) => {
  const select = list && parseColumns(list, '--select');
  const [left, ...rights] = tablesOf(headers);
  const columns = new ResultColumns(left);
  columns.join(rights, 'inner');
  expect(columns.shaped({ select }).names.join(',')).toBe(names);
});
