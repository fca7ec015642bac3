import { expect, test } from 'vitest';
import { parseColumns } from '../../src/rules/columns';
import { planColumns } from '../../src/rules/layout';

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
  expect(planColumns(tablesOf(headers), { select }).names.join(',')).toBe(names);
});
