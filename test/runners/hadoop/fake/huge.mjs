// Adds a table of any size to the fake, with no disk behind it. $FAKE_HUGE describes it as JSON; see ../huge-table.mjs.
//
// Every file of the table reads as one small template. A job runs one real mapper on that template, and at most one real
// reducer, whose report is then made to speak for all the tasks that the job has.
import { closeSync, existsSync, openSync, readFileSync, readSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Cursor } from './fields.mjs';
import { fileRequests, localPath } from './files.mjs';
import { nameOfFile } from './huge-names.mjs';
import { Job } from './job.mjs';

const table = JSON.parse(process.env.FAKE_HUGE);
const template = readFileSync(localPath(table.template));
const real = { ...fileRequests };

const pathOf = (uri) => String(uri).replace(/^\w+:(\/\/[^/]*)?/, '');
const folderEntry = (path) => [path, true, 0, 1];

function filesIn(folder) {
  const first = folder * table.filesPerFolder;
  const count = Math.min(table.filesPerFolder, table.files - first);
  return Array.from({ length: count }, (_, at) => [`/huge/${nameOfFile(table, first + at)}`, false, table.bytes, 1]);
}

/** A file's first half repeats the template from the start, and its second half ends with it, as Parquet needs. */
function bytesAt(start, length) {
  const shift = start < table.bytes / 2 ? 0 : template.length - (table.bytes % template.length);
  const at = (start + shift) % template.length;
  return Buffer.alloc(length, Buffer.concat([template.subarray(at), template.subarray(0, at)]));
}

export const hugeRequests = {
  list(uri) {
    const [, folder] = /^\/huge\/\D+(\d+)$/.exec(pathOf(uri)) ?? [];
    if (folder !== undefined) return filesIn(Number(folder)).flat();
    if (pathOf(uri) !== '/huge') return real.list(uri);
    const folders = Array.from({ length: Math.ceil(table.files / table.filesPerFolder) }, (_, number) =>
      folderEntry(`/huge/${nameOfFile(table, number * table.filesPerFolder).split('/')[0]}`),
    );
    return [...real.list(uri), ...folders.flat()];
  },
  read: (uri, size, modified, start, length) =>
    /^\/huge\/[^_]/.test(pathOf(uri))
      ? [bytesAt(Number(start), Number(length))]
      : real.read(uri, size, modified, start, length),
};

export class HugeJob extends Job {
  constructor(args, log) {
    super(args, log);
    this.reducers = Number(this.properties['mapreduce.job.reduces']);
    this.properties['mapreduce.job.reduces'] = Math.min(this.reducers, 1);
    const spec = statSync(join(this.folder, 'mrjoin-job')).size;
    log({ verb: 'sizes', spec, configuration: args.join().length, splitList: this.listBytes });
  }

  /** Returns one split, which has the template under the name of the job's first file. */
  readSplits(path) {
    const [start, descriptor] = [Buffer.alloc(1 << 16), openSync(path)];
    readSync(descriptor, start);
    closeSync(descriptor);
    const list = new Cursor(start);
    this.mappers = Number(list.list()[0]);
    this.listBytes = statSync(path).size;
    list.int();
    const [label, mode] = Array.from({ length: 7 }, () => String(list.field())).slice(5);
    const [, , size, modified] = real.stat(table.template);
    const given = JSON.parse(label);
    const own = { ...given, start: 0, length: size, fileSize: given.fileSize && size, step: given.step && size };
    return [[table.template, size, modified, 0, size, JSON.stringify(own), mode]];
  }

  async run() {
    const state = await super.run();
    const reportOf = (task) => `${localPath(this.options['-output'])}/_mrjoin-side/_mrjoin-report-${task}`;
    if (!existsSync(reportOf('reduce-00000'))) return state;
    const report = JSON.parse(readFileSync(reportOf('reduce-00000')));
    const result = forAllFiles(report.result);
    for (let reducer = 0; reducer < this.reducers; reducer++) {
      const tasks = reducer === 0 ? this.mappers + 1 : 1;
      writeFileSync(
        reportOf(`reduce-${String(reducer).padStart(5, '0')}`),
        JSON.stringify({ ...report, tasks, result }),
      );
    }
    return state;
  }
}

/** Turns a survey's answer about the template into one about the whole table. */
function forAllFiles(answer) {
  if (typeof answer?.[0]?.[0] === 'number') return Array(table.files).fill(answer[0]);
  if (!answer?.textBytes) return answer;
  const factor = Math.ceil((table.files * table.bytes) / template.length);
  const textBytes = answer.textBytes.map(([name, bytes]) => [name, bytes * factor]);
  return { ...answer, rowCount: answer.rowCount * factor, textBytes };
}
