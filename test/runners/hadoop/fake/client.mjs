// Stands in for `hadoop jar mrjoin-hadoop.jar`. Each start and request is a line of JSON in $FAKE_HDFS.log.
import { ok } from 'node:assert';
import { once } from 'node:events';
import { appendFileSync, readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { Cursor, list } from './fields.mjs';
import { fileRequests, kindOf, removeTemporary } from './files.mjs';
import { Job } from './job.mjs';

const log = (entry) => appendFileSync(`${process.env.FAKE_HDFS}.log`, `${JSON.stringify(entry)}\n`);
const jobs = new Map();

const huge = process.env.FAKE_HUGE ? await import('./huge.mjs') : undefined;

const requests = {
  ...fileRequests,
  ...huge?.hugeRequests,
  warmUp() {},
  submit(key, _jar, ...args) {
    const job = new (huge?.HugeJob ?? Job)(args.map(String), log);
    jobs.set(String(key), job);
    log({ verb: 'job', args: args.map(String), mappers: job.mappers });
  },
  status: (key) => jobs.get(String(key)).status(),
  kill: (key) => void jobs.delete(String(key)),
};

async function answer([id, verb, ...fields]) {
  log({ verb: String(verb), path: String(fields[0]), ...(String(verb) === 'read' && { bytes: Number(fields[4]) }) });
  try {
    return [id, 'ok', ...((await requests[verb](...fields)) ?? [])];
  } catch (error) {
    return [id, kindOf(error), error.message];
  }
}

// Real launchers and JVMs chatter on both.
console.log('[0.004s][info][gc] Using G1');
console.error('WARNING: Use "yarn jar" to launch YARN applications.');
const [port, secret, expected, ...properties] = new Cursor(readFileSync(0)).list();
log({ verb: 'start', properties: properties.map(String) });
const socket = connect(Number(port), '127.0.0.1');
socket.write(secret);
while (socket.readableLength < expected.length) await once(socket, 'readable');
ok(socket.read(expected.length).equals(expected));

const unread = new Cursor(Buffer.alloc(0));
socket.on('data', (chunk) => {
  unread.add(chunk);
  for (const request of unread.whole(() => unread.list())) answer(request).then((reply) => socket.write(list(reply)));
});
socket.on('error', () => {});
socket.on('close', () => {
  removeTemporary();
  log({ verb: 'end' });
});
