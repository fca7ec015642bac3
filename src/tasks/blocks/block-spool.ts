import { ByteBuffer } from '../../base/byte-buffer.js';
import { ScratchFile } from '../../storage/scratch-file.js';
import type { EntryBlock } from './block-format.js';

const PREFIX_BYTES = 8;

/** Keeps blocks to be read again: in memory up to a limit, and beyond it on disk. */
export class BlockSpool implements Iterable<EntryBlock> {
  bytes = 0;
  rows = 0;
  private readonly held = new ByteBuffer();
  private file?: ScratchFile;

  constructor(private readonly memory: number) {}

  add({ bytes, rows }: EntryBlock): void {
    this.bytes += bytes.length;
    this.rows += rows;
    const { held } = this;
    if (this.bytes > this.memory) {
      this.file ??= new ScratchFile();
      this.file.append(new Uint8Array(Uint32Array.of(bytes.length, rows).buffer));
      this.file.append(bytes);
      return;
    }
    held.reserve(PREFIX_BYTES + bytes.length);
    held.view.setUint32(held.length, bytes.length);
    held.view.setUint32(held.length + 4, rows);
    held.bytes.set(bytes, held.length + PREFIX_BYTES);
    held.length += PREFIX_BYTES + bytes.length;
  }

  /** Each block is valid until the next. */
  *[Symbol.iterator](): Generator<EntryBlock> {
    const { held, file } = this;
    for (let at = 0; at < held.length; ) {
      const [length, rows] = [held.view.getUint32(at), held.view.getUint32(at + 4)];
      at += PREFIX_BYTES + length;
      yield { bytes: held.bytes.subarray(at - length, at), rows };
    }
    if (!file) return;
    const prefix = new Uint32Array(2);
    const block = new ByteBuffer();
    for (let at = 0; at < file.size; at += PREFIX_BYTES + prefix[0]) {
      file.read(at, PREFIX_BYTES, new Uint8Array(prefix.buffer));
      block.reserve(prefix[0]);
      file.read(at + PREFIX_BYTES, prefix[0], block.bytes);
      yield { bytes: block.bytes.subarray(0, prefix[0]), rows: prefix[1] };
    }
  }

  clear(): void {
    this.bytes = 0;
    this.rows = 0;
    this.held.length = 0;
    this.file?.close();
    this.file = undefined;
  }
}
