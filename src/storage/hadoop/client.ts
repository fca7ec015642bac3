// Starts one JVM for the whole run, and sends it requests for Hadoop's file systems and jobs over a loopback
// connection. The other end is adapter/mrjoin/Client.java.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { join, resolve } from 'node:path';
import { JoinError } from '../../base/errors.js';
import type { Scope } from '../../base/scope.js';
import { type Child, spawn } from '../../base/spawn.js';
import { type ByteReader, readStream } from '../byte-reader.js';
import { failureOf } from './failures.js';
import { encodeList, type Field, readList } from './fields.js';
import { ADAPTER_JAR, requireHadoop } from './installation.js';
import { isPlainPath } from './paths.js';

const LINES_QUOTED = 5;
const STACK_FRAME = /^\s+(at |\.\.\. )/;

/**
 * These properties speed up large reads and writes. By default, Hadoop copies 4 KB at a time and writes packets of 64
 * KB.
 */
export const BULK_TRANSFER = {
  'io.file.buffer.size': String(128 << 10),
  'dfs.client-write-packet-size': String(512 << 10),
  'dfs.client.write.max-packets-in-flight': '16',
};

interface Connection {
  socket: Socket;
  replies: ByteReader;
}

/**
 * Returns the folder in which the JVM's working folder is made. That is the run's temporary folder, or /tmp if Hadoop
 * could not ship files from a path like that.
 */
export const clientParent = ({ tempDir }: Scope): string => (isPlainPath(resolve(tempDir)) ? resolve(tempDir) : '/tmp');

export class HadoopClient {
  private static readonly byScope = new WeakMap<Scope, HadoopClient>();

  /** These properties override Hadoop's configuration. They have to be set before the first request. */
  properties: Record<string, string> = {};
  private readonly waiting = new Map<string, (reply: Buffer[] | JoinError) => void>();
  private readonly lastLines: string[] = [];
  private requests = 0;
  private made?: string;
  private child?: Child;
  private socket?: Socket;
  private started?: Promise<Socket>;
  private exitError?: JoinError;

  private constructor(private readonly scope: Scope) {
    scope.deferToLast(() => this.close());
  }

  static of(scope: Scope): HadoopClient {
    const client = HadoopClient.byScope.get(scope) ?? new HadoopClient(scope);
    HadoopClient.byScope.set(scope, client);
    return client;
  }

  /**
   * The JVM's working folder, which is created on first use. It has to be private, because a job that runs inside the
   * JVM links its files there.
   */
  get folder(): string {
    this.scope.signal.throwIfAborted();
    this.made ??= mkdtempSync(join(clientParent(this.scope), 'mrjoin-'));
    return this.made;
  }

  /**
   * Sends a request to the JVM, and returns its reply. Many requests may be under way at once. `subject` is the file
   * that an error names.
   */
  async request(verb: string, fields: Field[], subject = String(fields[0])): Promise<Buffer[]> {
    this.started ??= this.start();
    const socket = await this.started;
    if (this.exitError) throw this.exitError;
    const id = String(++this.requests);
    const reply = await new Promise<Buffer[] | JoinError>((settle) => {
      this.waiting.set(id, settle);
      socket.write(encodeList([id, verb, ...fields]));
    });
    if (reply instanceof JoinError) throw reply;
    const kind = String(reply[0]);
    if (kind !== 'ok') throw failureOf(kind, String(reply[1]), subject);
    return reply.slice(1);
  }

  /**
   * Has the JVM load what submitting a job needs. An error is ignored, as it will happen again when the job is
   * submitted.
   */
  warmUp(): void {
    this.request('warmUp', ['']).catch(() => {});
  }

  private async start(): Promise<Socket> {
    // The two ends authenticate each other with random secrets: the JVM sends the first, and the driver answers with
    // the second.
    const [secret, answer] = [randomBytes(16), randomBytes(16)];
    const server = createServer({ noDelay: true });
    const unverified = new Set<Socket>();
    const greeted = new Promise<Connection>((accept) => {
      server.on('connection', async (socket) => {
        unverified.add(socket);
        const replies = readStream("Hadoop's client", socket);
        const greeting = Buffer.alloc(secret.length);
        await replies.fill(greeting).catch(() => {});
        if (greeting.equals(secret) && unverified.delete(socket)) accept({ socket, replies });
      });
    });
    try {
      await once(server.listen(0, '127.0.0.1'), 'listening');
      const { port } = server.address() as AddressInfo;
      const properties = Object.entries({ ...BULK_TRANSFER, ...this.properties });
      const exited = this.launch(encodeList([port, secret, answer, ...properties.flat()]));
      const { socket, replies } = await Promise.race([greeted, exited]);
      this.socket = socket;
      socket.write(answer);
      // If the replies break off, the error is dropped here, because the JVM's exit status and output explain it
      // better.
      this.passOn(replies).catch(() => socket.destroy());
      return socket;
    } finally {
      server.close();
      for (const socket of unverified) socket.destroy();
    }
  }

  /** Starts the JVM. The promise never resolves, and rejects with the reason when the JVM has ended. */
  private async launch(handshake: Buffer): Promise<never> {
    const { HADOOP_CONF_DIR: conf } = process.env;
    // Java reads the names of local files in the locale's encoding.
    const env = { LC_ALL: 'C.UTF-8', ...(conf && { HADOOP_CONF_DIR: resolve(conf) }) };
    const onStderrLine = (line: string): void => {
      if (line.trim() !== '' && !STACK_FRAME.test(line) && this.lastLines.push(line) > LINES_QUOTED)
        this.lastLines.shift();
    };
    // The JVM is detached so that Ctrl-C does not reach it. After an interrupt, it still has to kill its job and remove
    // its files.
    this.child = spawn(
      { program: requireHadoop(), args: ['jar', ADAPTER_JAR], env },
      { stdin: 'pipe', stdout: 'ignore', onStderrLine, detached: true, cwd: this.folder },
    );
    this.child.stdin?.end(handshake);
    const { status, signal, startError } = await this.child.exit;
    const how = startError?.message ?? (signal ? `it was killed by ${signal}` : `it ended with status ${status}`);
    const reason = [`the hadoop command failed: ${how}`, ...this.lastLines].join('\n    ');
    this.exitError = new JoinError('JOB_FAILED', reason, 'Check that `hadoop fs -ls /` works on this machine.');
    for (const settle of this.waiting.values()) settle(this.exitError);
    throw this.exitError;
  }

  private async passOn(replies: ByteReader): Promise<never> {
    for (;;) {
      const [id, ...reply] = await readList(replies);
      this.waiting.get(String(id))?.(reply);
      this.waiting.delete(String(id));
    }
  }

  /** Closes the connection, after which the JVM kills any job that still runs and removes the temporary folders. */
  private async close(): Promise<void> {
    if (this.socket) this.socket.end();
    else this.child?.kill();
    await this.child?.exit;
    if (this.made) await rm(this.made, { recursive: true, force: true });
  }
}
