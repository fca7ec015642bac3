// Provides the Node executable that tasks run on. The driver ships its own, unless --node or --node-archive names
// another.
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { quote } from 'shlex';
import { JoinError } from '../../base/errors.js';
import type { HadoopFiles } from '../../storage/hadoop/files.js';
import { isPlainPath } from '../../storage/hadoop/paths.js';
import { isHadoopPath } from '../../storage/schemes.js';

/** The name that the shipped Node executable, or the unpacked archive, has in a task's working folder. */
export const SHIPPED_NODE = 'mrjoin-node';

/**
 * Returns the path in the user's home folder on the cluster where the driver's Node is cached for later jobs. Returns
 * undefined if Hadoop could not ship a file from that path.
 */
export async function cachedNodePath(files: HadoopFiles): Promise<string | undefined> {
  const [{ home }, { size }] = await Promise.all([files.defaultFolders(), stat(process.execPath)]);
  const path = `${home}/.mrjoin/node-${process.version}-${process.platform}-${process.arch}-${size}`;
  return isHadoopPath(path) && isPlainPath(path) ? path : undefined;
}

/**
 * Uploads the driver's Node to the cluster unless it is cached there already, and returns its path. Returns undefined
 * if the user has no home folder to write to.
 */
export async function cacheNode(files: HadoopFiles): Promise<string | undefined> {
  const path = await cachedNodePath(files);
  if (path === undefined) return undefined;
  try {
    if (!(await files.stat(path))) await upload(files, path);
    return path;
  } catch {
    // The upload may have failed because another run cached the same file first, and then that copy is used.
    return (await files.stat(path).catch(() => undefined)) ? path : undefined;
  }
}

async function upload(files: HadoopFiles, path: string): Promise<void> {
  const draft = `${await files.temporaryFolder(path.replace(/[^/]*$/, ''))}/node`;
  await files.create(draft, async (sink) => {
    for await (const chunk of createReadStream(process.execPath, { highWaterMark: 1 << 22 })) await sink.write(chunk);
  });
  await files.rename(draft, path);
}

/**
 * The flag that stops WebAssembly from reserving 10 GB of virtual memory, which YARN may count against a task's limit.
 */
const SMALL_WASM = '--disable-wasm-trap-handler';

/** Shell patterns for the releases from Node 20 on that `engines` in package.json rules out. Most lack `zlib.crc32`. */
const TOO_OLD = '*v20.[0-9].* | *v20.1[0-7].* | *v21.* | *v22.[01].*';

/**
 * Returns the shell script that starts a task with the first Node that works. With an archive, `node` is a path inside
 * it, and without `node` the usual places are tried. If no Node works, the script itself sends the error to the
 * adapter, as a record of 600 bytes whose length is written in octal as 2, 130.
 */
export function launcherScript(node?: string, archive?: string): string {
  const inArchive = node ? [quote(node)] : ['bin/node', '*/bin/node', 'node', '*/node'];
  const onWorkers = node ? [quote(node)] : [`./${SHIPPED_NODE}`, 'node'];
  const places = archive === undefined ? onWorkers : inArchive.map((place) => `${SHIPPED_NODE}/${place}`);
  return `for node in ${places.join(' ')}; do
  said=$("$node" --version 2>&1 < /dev/null) && case $said in
    ${TOO_OLD}) ;;
    *v[2-9][0-9].*) exec "$node" ${SMALL_WASM} "$@"
  esac
  tried="$tried
    $node: \${said##*"$node": }"
done
LC_ALL=C
printf '\\0\\0\\0\\5fault\\0\\0\\2\\130%-600.600s' "$(uname -nsm)$tried"
`;
}

export const noNodeError = (launcherFault: string): JoinError =>
  new JoinError(
    'JOB_FAILED',
    `a task could not start Node 20.18, or 22.2 or later, on ${launcherFault.trimEnd()}`,
    "Give --node-archive with a .tar.gz of Node for the cluster's machines, or --node with its path on them.",
  );
