import { expect, test } from 'vitest';
import { fitsPath, sideOfPath } from '../../src/tasks/map/sides';

test.each([
  ['user.txt', 'hdfs://namenode:8020/in/user.txt', true],
  ['user.txt', 'hdfs://namenode:8020/in/poweruser.txt', false],
  ['user.txt', 'hdfs://namenode:8020/in/user.txt.old', false],
  ['user.txt', 'hdfs://namenode:8020/in/userXtxt', false],
  ['users', 'file:/data/users/part-00000', true],
  ['./users/', 'file:/data/users/2024/part-00000', true],
  ['users', 'hdfs://users/in/posts', false],
  ['in/users', 'hdfs://namenode/in/users/part-0', true],
  ['/in/users', 'hdfs://namenode/in/users/part-0', true],
  ['/in/users', 'hdfs://namenode/old/in/users/part-0', false],
  ['hdfs:///in/users', 'hdfs://namenode:8020/in/users/part-0', true],
  ['hdfs://namenode/in/users', 'hdfs://namenode:8020/in/users/part-0', true],
  ['hdfs://other/in/users', 'hdfs://namenode:8020/in/users/part-0', false],
  ['user*.txt', 'hdfs://namenode/in/user-7.txt', true],
  ['user*.txt', 'hdfs://namenode/in/user/7.txt', false],
  ['{a,b}/part-?', 'hdfs://namenode/in/b/part-1', true],
  ['day=1', 'hdfs://namenode/in/day=10/part-0', false],
  ['sales (old).txt', 'hdfs://namenode/in/sales (old).txt', true],
  ['sales (old)', 'hdfs://namenode/in/sales old', false],
  ['a|b', 'hdfs://namenode/in/a', false],
  ['c++', 'hdfs://namenode/in/c++/part-0', true],
  ['!user.txt', 'hdfs://namenode/in/post.txt', false],
  ['/', 'hdfs://namenode/in/user.txt', false],
])('%s fits %s: %s', (pattern, uri, fits) => expect(fitsPath(pattern, uri)).toBe(fits));

test('an input is of the one side that it fits', () => {
  const patterns = [['users', 'admins'], ['posts']];
  expect(sideOfPath(patterns, '/in/admins/part-0')).toBe(0);
  expect(sideOfPath(patterns, '/in/posts/part-0')).toBe(1);
  expect(() => sideOfPath(patterns, '/users/posts')).toThrow(
    '/users/posts: this input fits both --left (users, admins) and',
  );
  expect(() => sideOfPath(patterns, '/in/likes')).toThrow('/in/likes: this input fits neither');
});
