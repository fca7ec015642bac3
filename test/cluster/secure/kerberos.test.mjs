// It replaces the running cluster, so it is a project of its own, which runs after the others.
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { ROOT, run } from '../../support/shell.mjs';
import { expectSame, place } from '../cluster.mjs';

beforeAll(async () => {
  const started = await run(join(ROOT, 'scripts/cluster'), ['up', '--secure']);
  expect(started.status, started.stderr).toBe(0);
});

test('with Kerberos, a user who has a ticket can join, and one who has none is told so', async () => {
  const site = await place({ l: '1\ta\n2\tb\n', r: '2\tx\n3\ty\n' });
  const tables = [site.hdfs('l'), site.hdfs('r')];
  const job = await site.onHadoop('join', ...tables, '--type', 'full', '-o', site.hdfs('out'));
  const bytes = Buffer.from(await site.cat('out'));
  expectSame({ ...job, bytes }, await site.locally('join', 'l', 'r', '--type', 'full'));

  const refused = await site.sh('KRB5CCNAME=no-ticket mrjoin join "$@"', ...tables);
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringMatching(/cannot authenticate.*kinit/s) });
});
