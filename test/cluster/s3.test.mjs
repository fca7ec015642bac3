// Tables in a bucket of an S3 server that runs in the client's container.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, run } from '../support/shell.mjs';
import { FOR_DRIVER, place } from './cluster.mjs';

const JARS = 'build/s3';

const SERVER = `s3proxy.endpoint=http://client:9000
s3proxy.authorization=aws-v2-or-v4
s3proxy.identity=analyst
s3proxy.credential=secret
jclouds.provider=filesystem
jclouds.filesystem.basedir=buckets
`;

/** With its keys and region given, the SDK asks no other host for them. */
const CONNECTOR = {
  'fs.s3a.endpoint': 'http://client:9000',
  'fs.s3a.endpoint.region': 'us-east-1',
  'fs.s3a.path.style.access': true,
  'fs.s3a.connection.ssl.enabled': false,
  'fs.s3a.aws.credentials.provider': 'org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider',
  'fs.s3a.access.key': 'analyst',
  'fs.s3a.secret.key': 'secret',
  // The server has no ETag for a file that was put straight into its folder.
  'fs.s3a.change.detection.version.required': false,
  'fs.s3a.retry.limit': 2,
};

test('tasks on YARN read a bucket, and the result is a folder there', async () => {
  const pom = join(ROOT, 'test/cluster/s3/pom.xml');
  const fetched = await run('mvn', ['--batch-mode', '--quiet', '--file', pom, `-DoutputDirectory=${join(ROOT, JARS)}`]);
  expect(fetched.status, fetched.stdout).toBe(0);
  const all = readdirSync(join(ROOT, JARS)).map((name) => `/mrjoin/${JARS}/${name}`);
  const server = all.find((jar) => jar.includes('/s3proxy-'));
  const jars = all.filter((jar) => jar !== server);

  const site = await place({
    'server.conf': SERVER,
    'buckets/tables/l/part-0': 'id\tv\n1\ta\n2\tb\n',
    'buckets/tables/l/part-1': 'id\tv\n4\td\n',
    'buckets/tables/r': 'id\tw\n2\tx\n3\ty\n',
  });
  const settings = Object.entries({ ...CONNECTOR, tmpjars: jars.join() }).flatMap((pair) => ['-D', pair.join('=')]);
  const job = await site.sh(
    `{ java -XX:TieredStopAtLevel=1 -jar ${server} --properties server.conf > server.log 2>&1 & }
    trap 'kill $!' EXIT
    for try in $(seq 120); do curl --silent --noproxy '*' client:9000 > /dev/null && break; sleep 0.5; done
    HADOOP_CLASSPATH=${jars.join(':')} mrjoin join s3a://tables/l 's3a://tables/r*' -o s3a://tables/out "$@"`,
    ...['--on', 'id', '--type', 'full', ...settings, ...FOR_DRIVER],
  );
  expect(job.status, job.stderr).toBe(0);
  const local = await site.locally('join', 'buckets/tables/l', 'buckets/tables/r', '--on', 'id', '--type', 'full');
  const stored = await site.sh('cat buckets/tables/out/part-* | sort');
  expect(stored.stdout).toBe(`${local.stdout.trimEnd().split('\n').sort().join('\n')}\n`);
  // The server keeps empty folders, which a real bucket does not have.
  const objects = await site.sh('find buckets/tables -type f -printf "%P\\n"');
  const parts = ['_SUCCESS', 'part-0-header', 'part-00000', 'part-z'].map((name) => `out/${name}`);
  expect(objects.stdout.trimEnd().split('\n').sort()).toEqual(['l/part-0', 'l/part-1', ...parts, 'r']);
});
