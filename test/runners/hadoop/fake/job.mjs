// Runs a Streaming job's real mappers and reducers, one after another, as the adapter would feed and read them.
// `-D fake.trouble=` stall, refuse, touch (the inputs), lose (a task), crash (each first attempt) or linger (still
// running when first asked) makes trouble.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, symlinkSync, utimesSync } from 'node:fs';
import { basename, join } from 'node:path';
import { PassThrough, Readable } from 'node:stream';
import { Cursor, field } from './fields.mjs';
import { append, fileRequests, kindOf, localPath } from './files.mjs';

const ATTEMPTS = 2;
const RECORD_BYTES = 5000;

/** Feeds a task, passing on its requests to read, and gives all that it wrote. */
async function converse(child, inputOf) {
  const requests = new PassThrough({ objectMode: true });
  const each = requests[Symbol.asyncIterator]();
  const input = Readable.from(inputOf(async () => (await each.next()).value ?? ''));
  input.pipe(child.stdin).on('error', () => {});
  child.stderr.resume();
  const chunks = [];
  const cursor = new Cursor(Buffer.alloc(0));
  child.stdout.on('data', (chunk) => {
    chunks.push(chunk);
    cursor.add(chunk);
    for (const [channel, bytes] of cursor.whole(() => [cursor.field(), cursor.field()]))
      if (String(channel) === 'read') requests.write(String(bytes));
  });
  const [status] = await once(child, 'close');
  requests.end();
  return { stdout: Buffer.concat(chunks), status };
}

export class Job {
  properties = {};
  options = {};
  failedAttempts = [];

  constructor(args, log) {
    this.log = log;
    for (let at = 0; at < args.length; at++) {
      if (args[at] === '-D') Object.assign(this.properties, Object.fromEntries([args[++at].split(/=(.*)/s)]));
      else if (args[at] !== '-lazyOutput') this.options[args[at]] = args[++at];
    }
    this.trouble = this.properties['fake.trouble'];
    if (this.trouble === 'refuse') throw new Error('Application rejected by queue placement policy');
    this.splits = this.readSplits(this.options['-input'].replace('file://', ''));
    this.folder = mkdtempSync('task-');
    for (const [path, name = basename(path)] of this.options['-files'].split(',').map((file) => file.split('#'))) {
      symlinkSync(path.startsWith('/') ? path : localPath(path), join(this.folder, name));
    }
  }

  readSplits(path) {
    const list = new Cursor(readFileSync(path));
    this.mappers = Number(list.list()[0]);
    return Array.from({ length: this.mappers }, () => list.list());
  }

  async status() {
    this.state ??= this.trouble === 'stall' ? 'RUNNING' : await this.run();
    const state = this.trouble === 'linger' && this.failedAttempts.length > 0 ? 'RUNNING' : this.state;
    return ['job_1_0001', state, 0.5, 0, 'NA', ...this.failedAttempts.splice(0)];
  }

  async run() {
    this.partitions = Array.from({ length: Number(this.properties['mapreduce.job.reduces']) }, () => []);
    // The last split goes first, so that its failure is seen before that of the ones before it.
    for (const [number, split] of [...this.splits.entries()].reverse()) {
      if (this.trouble === 'lose' && number === 0) continue;
      if (!(await this.task('-mapper', number, (asked) => this.inputOf(split, asked)))) return 'FAILED';
    }
    for (const [number, lines] of this.partitions.entries()) {
      const input = lines.sort().map((line) => `${line}\n`);
      if (!(await this.task('-reducer', number, () => [Buffer.from(input.join(''), 'latin1')]))) return 'FAILED';
    }
    append(`${localPath(this.options['-output'])}/_SUCCESS`, '');
    return 'SUCCEEDED';
  }

  /** `asked` gives the task's next request to read. */
  async *inputOf(split, asked) {
    const record = (...fields) => Buffer.concat(fields.map(field));
    for (let at = 0; at < split.length; at += 7) {
      const [path, size, modified, start, length, label, mode] = split.slice(at, at + 7);
      if (this.trouble === 'touch') utimesSync(localPath(path), 1, 1);
      yield record('range', label);
      const next = async () => (await asked()).split(' ').filter(Boolean);
      const isAsked = String(mode) === 'asked';
      try {
        for (let range = isAsked ? await next() : [start, length]; range.length > 0; ) {
          const [bytes] = fileRequests.read(path, size, modified, ...range);
          this.log({ verb: 'task read', path: String(path), bytes: bytes.length });
          for (let from = 0; from < bytes.length; from += RECORD_BYTES)
            yield record('bytes', bytes.subarray(from, from + RECORD_BYTES));
          range = isAsked ? await next() : [];
        }
      } catch (error) {
        return yield record(kindOf(error), error.message);
      }
    }
  }

  async task(option, number, inputOf) {
    const [program, ...args] = this.options[option].split(' ');
    const properties = {
      ...this.properties,
      'mapreduce.task.partition': number,
      'mapred.partitioner.class': this.options['-partitioner'],
    };
    const env = Object.fromEntries(
      Object.entries(properties).map(([name, value]) => [name.replace(/\W/g, '_'), value]),
    );
    env.PATH = this.properties['fake.path'] ?? process.env.PATH;
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const { stdout, status } = await converse(spawn(program, args, { cwd: this.folder, env }), inputOf);
      try {
        if (status !== 0) throw new Error(`subprocess failed with code ${status}`);
        const isCut = this.trouble === 'crash' && attempt === 0;
        const records = this.recordsOf(isCut ? stdout.subarray(0, -1) : stdout, `attempt${option}${number}-${attempt}`);
        for (const [channel, bytes] of records) this.keep(channel, bytes, number);
        return true;
      } catch (error) {
        this.failedAttempts.push(`Error: ${error.message}\n\tat org.apache.hadoop.streaming.PipeMapRed`);
      }
    }
    return false;
  }

  recordsOf(stdout, attempt) {
    const records = [];
    for (const cursor = new Cursor(stdout); ; ) {
      const [channel, bytes] = [String(cursor.field()), cursor.field()];
      if (channel === 'end') return records;
      if (channel === 'fault') {
        append(`${localPath(this.properties['mrjoin.faults'])}/${attempt}`, bytes);
        throw new Error(String(bytes));
      }
      if (channel !== 'read') records.push([channel, bytes]);
    }
  }

  keep(channel, bytes, number) {
    if (channel === 'record') {
      const last = Number(this.properties['mapreduce.partition.binarypartitioner.right.offset']);
      const hash = bytes.subarray(0, last + 1).reduce((sum, byte) => 31 * sum + byte, 1);
      return this.partitions[hash % this.partitions.length].push(bytes.toString('latin1'));
    }
    const name = channel.replace(/(?=\.)|$/, `-${String(number).padStart(5, '0')}`);
    return append(`${localPath(this.options['-output'])}/${name}`, bytes);
  }
}
