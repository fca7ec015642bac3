import type { Allocate } from '../../formats/blocks.js';

const SMALLEST_BUFFER = 1 << 12;

/**
 * A pool of reusable buffers for blocks. Shared memory is slow to allocate and to free, so it is used only when worker
 * threads read the blocks.
 */
export class BlockBuffers {
  private readonly spare: ArrayBufferLike[] = [];

  constructor(private readonly isShared: boolean) {}

  readonly allocate: Allocate = (size) => {
    const buffer = this.spare.pop();
    if (buffer && buffer.byteLength >= size) return Buffer.from(buffer);
    const length = Math.max(size, SMALLEST_BUFFER);
    return this.isShared ? Buffer.from(new SharedArrayBuffer(length)) : Buffer.allocUnsafeSlow(length);
  };

  recycle(buffer: ArrayBufferLike): void {
    this.spare.push(buffer);
  }
}
