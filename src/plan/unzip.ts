// Reads a .zip that holds one table. The archive is unpacked into temporary files, which are then read like any others.
// Each has a name such as `orders.zip/orders.csv`, whose ending gives its format.
import { posix } from 'node:path';
import { type Entry, openPromise, type ZipFile } from 'yauzl';
import { asJoinError, JoinError } from '../base/errors.js';
import type { Scope } from '../base/scope.js';
import { sum } from '../base/sum.js';
import { quoted } from '../base/text.js';
import { spoolBytes } from '../formats/spool.js';
import { withoutCodec } from '../storage/codecs.js';
import { openStored } from '../storage/local/read.js';
import { toTempFile } from '../storage/sink.js';
import { fileOrigin, type Origin } from '../storage/source.js';
import { expandsTooMuch, MOST_ENTRIES, MOST_EXPANSION, unpack } from '../storage/zip.js';

/**
 * The entries of an archive that are not data: folders, and the hidden files of macOS, Windows and Hadoop. DOCUMENT
 * matches files such as a README.
 */
const HIDDEN = /^__MACOSX\/|(^|\/)([._][^/]*|Thumbs\.db)$|\/$/;
const DOCUMENT = /(^|\/)(read_?me|licen[cs]e)(\.txt)?$|\.(md|pdf|html?|docx?)$/i;
/**
 * Matches the folders that hold a table's transaction log, such as `_delta_log/`. Such an archive is refused, as only
 * the log says which files count.
 */
const LOG_FOLDER = /(^|\/)(_|\.hoodie)[^/=]*\//;
const MOST_NAMES_SHOWN = 5;

/**
 * Unpacks an archive, and returns the files of the table in it. An archive that is not a local file is copied to one
 * first.
 */
export async function unzipped(origin: Origin, scope: Scope): Promise<Origin[]> {
  const { name } = origin;
  const isAtHand = origin.file && origin.size !== undefined;
  const file = (isAtHand && origin.file) || (await spoolBytes(await origin.open(), scope.tempPath(), scope.signal));
  let zip: ZipFile | undefined;
  try {
    zip = await openPromise(file.path, { autoClose: false });
    if (zip.entryCount > MOST_ENTRIES) throw refusal(name, `the archive has more than ${MOST_ENTRIES} files`);
    const all: Entry[] = [];
    for await (const entry of zip.eachEntry()) all.push(entry);
    if (all.some(({ fileName }) => fileName === '[Content_Types].xml')) {
      throw new JoinError('BAD_FILE', 'this looks like a workbook', 'End its name in .xlsx.', { file: name });
    }
    const origins: Origin[] = [];
    for (const entry of tableEntries(all, name, file.size ?? 0))
      origins.push(await copyOf(zip, file.path, entry, name, scope));
    return origins;
  } catch (error) {
    scope.signal.throwIfAborted();
    if (error instanceof JoinError || Object(error).syscall) throw asJoinError(error, name);
    const reason = `this is not a whole zip archive: ${(error as Error).message.split('. ')[0]}`;
    throw new JoinError('BAD_FILE', reason, 'Copy it again, or check it with unzip -t.', { file: name }, error);
  } finally {
    zip?.close();
  }
}

const refusal = (file: string, reason: string): JoinError =>
  new JoinError('BAD_FILE', reason, "Unpack it with unzip, and name the table's file or folder.", { file });

/** Returns the entries that make up the archive's table, which must be one file or the `part-` files of one job. */
function tableEntries(all: Entry[], name: string, packed: number): Entry[] {
  const entries = all
    .filter(({ fileName }) => !HIDDEN.test(fileName) && !DOCUMENT.test(fileName))
    .sort((a, b) => (a.fileName < b.fileName ? -1 : 1));
  const names = entries.map(({ fileName }) => fileName);
  const folders = new Set(names.map((path) => posix.dirname(path.replace(/[^/]*=[^/]*\//g, ''))));
  const areParts = folders.size === 1 && names.every((path) => posix.basename(path).startsWith('part-'));
  if (all.some(({ fileName }) => LOG_FOLDER.test(fileName.replace(/^__MACOSX\/.*/, '')))) {
    throw refusal(name, "the archive holds a table's log, or a job's unfinished files");
  }
  if (entries.length === 0) throw refusal(name, 'the archive holds no table');
  if (entries.length > 1 && !areParts) {
    const listed = names.slice(0, MOST_NAMES_SHOWN).map((path) => quoted(path));
    throw refusal(
      name,
      `the archive holds several files: ${listed.join(', ')}${names.length > MOST_NAMES_SHOWN ? ', …' : ''}`,
    );
  }
  if (entries.some((entry) => entry.isEncrypted())) throw refusal(name, 'the archive has a password');
  if (entries.some(({ compressionMethod }) => compressionMethod !== 0 && compressionMethod !== 8)) {
    throw refusal(name, 'the archive is compressed by another method than deflate');
  }
  const size = sum(entries.map(({ uncompressedSize }) => uncompressedSize));
  if (expandsTooMuch(packed, size)) {
    throw refusal(
      name,
      `the archive would swell to ${Math.round(size / 2 ** 20)} MB, which is more than ${MOST_EXPANSION} times its size`,
    );
  }
  return entries;
}

async function copyOf(zip: ZipFile, zipPath: string, entry: Entry, archive: string, scope: Scope): Promise<Origin> {
  const { fileName, uncompressedSize: size } = entry;
  // The temporary file keeps an ending such as `.gz`, because a file's codec is found from its path.
  const path = scope.tempPath() + fileName.slice(withoutCodec(fileName).length);
  await toTempFile(path, async (sink) => {
    let done = 0;
    for await (const piece of unpack(zip, zipPath, entry, scope.signal)) {
      await sink.write(piece);
      done += piece.length;
      scope.progress({ phase: `unpacking ${archive}`, done, total: size, unit: 'bytes' });
    }
  });
  return fileOrigin({ name: `${archive}/${fileName}`, path, size }, { open: openStored });
}
