// Reads the log that Spark's streaming keeps in `_spark_metadata`. Each batch has a file, named by its number, which lists
// the data files that the batch committed. Now and then that file is a `.compact` one, which lists all earlier files too.
// A failed batch leaves data files that no entry names.
import { posix } from 'node:path';
import { JoinError } from '../../base/errors.js';
import { quoted } from '../../base/text.js';
import { damaged, LogReader, readingEntry, type Snapshot, type TableFolder } from './log.js';

export async function readSinkLog(table: TableFolder): Promise<Snapshot> {
  const batches = (await table.fileSystem.filesIn(`${table.root}/_spark_metadata`))
    .flatMap((file) => {
      const [, number, compact] = /\/(\d+)(\.compact)?$/.exec(file.path) ?? [];
      return number ? [{ file, number: Number(number), isCompact: compact !== undefined }] : [];
    })
    .sort((a, b) => a.number - b.number);
  const wanted = batches.slice(
    Math.max(
      batches.findLastIndex(({ isCompact }) => isCompact),
      0,
    ),
  );
  const first = wanted[0]?.isCompact ? wanted[0].number : 0;
  const gap = wanted.findIndex(({ number }, index) => number !== first + index);
  if (gap >= 0) throw damaged(`batch ${first + gap} is missing from _spark_metadata`, table.name);

  const reader = new LogReader(table);
  reader.expect(wanted.map(({ file }) => file));
  const files: Snapshot['files'] = new Map();
  for (const { file } of wanted) {
    await reader.readLines(file, (text, line) => {
      if (line === 1) return checkVersion(text.trim(), file.name);
      readingEntry(
        () => {
          const { path, action } = JSON.parse(text) as { path: string; action: string };
          const own = `${table.root}/${withinTable(decodeURIComponent(path), table.root)}`;
          if (action === 'delete') files.delete(own);
          else files.set(own, []);
        },
        file.name,
        line,
      );
    });
  }
  return { files };
}

function checkVersion(version: string, file: string): void {
  if (version === 'v1') return;
  const reason = `Spark's streaming wrote this log in version ${quoted(version)}, and mrjoin reads only v1`;
  throw new JoinError('BAD_FILE', reason, 'Export the table as plain Parquet with Spark, and join that.', { file });
}

/**
 * Returns a logged file's path relative to its table. The log has absolute paths, and the table may have been copied
 * since, so only the partition folders and the file's name are kept.
 */
function withinTable(path: string, root: string): string {
  const names = path.split('/');
  const top = names.findLastIndex(
    (name, index) => index < names.length - 1 && (!name.includes('=') || name === posix.basename(root)),
  );
  return names.slice(top + 1).join('/');
}
