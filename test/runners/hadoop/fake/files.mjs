// "HDFS" is the folder $FAKE_HDFS, under any scheme and host.
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';

const ROOT = process.env.FAKE_HDFS;
const temporary = [];

export const localPath = (uri) => join(ROOT, String(uri).replace(/^\w+:(\/\/[^/]*)?/, ''));

const failure = (kind, reason) => Object.assign(new Error(reason), { kind });

export const kindOf = (error) => error.kind ?? (['ENOENT', 'ENOTDIR'].includes(error.code) ? 'missing' : 'failed');

export function append(path, bytes) {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.appendFileSync(path, bytes, { mode: 0o700 });
}

function describe(path) {
  const stats = fs.statSync(path);
  return [path.slice(ROOT.length), stats.isDirectory(), stats.size, stats.mtimeMs];
}

function rename(from, to) {
  if (fs.existsSync(localPath(to))) throw failure('exists', String(to));
  fs.renameSync(localPath(from), localPath(to));
}

export const fileRequests = {
  qualify: () => ['hdfs://fake/tmp', 'hdfs://fake/user/me'],
  stat: (uri) => describe(localPath(uri)),
  list(uri) {
    if (String(uri).endsWith('/forbidden')) throw failure('denied', 'Permission denied: user=me, access=READ_EXECUTE');
    return fs.readdirSync(localPath(uri)).flatMap((name) => describe(join(localPath(uri), name)));
  },
  glob: (uri) =>
    globSync(localPath(uri), { dot: true, onlyFiles: false, expandDirectories: false, absolute: true }).flatMap(
      (path) => describe(path.replace(/\/$/, '')),
    ),
  read(uri, size, modified, start, length) {
    if (describe(localPath(uri)).slice(2).join() !== `${size},${modified}`) throw failure('changed', '');
    return [fs.readFileSync(localPath(uri)).subarray(Number(start), Number(start) + Number(length))];
  },
  create: (uri) => append(localPath(uri), ''),
  write: (uri, bytes) => append(localPath(uri), bytes),
  close() {},
  makeTemporary(uri) {
    fs.mkdirSync(localPath(uri), { recursive: true });
    temporary.push(uri);
  },
  rename,
  replace(from, to, aside) {
    rename(to, aside);
    rename(from, to);
  },
  remove: (uri) => fs.rmSync(localPath(uri), { recursive: true, force: true }),
};

export const removeTemporary = () => temporary.forEach(fileRequests.remove);
