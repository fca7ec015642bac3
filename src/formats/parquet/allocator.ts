// Allocates memory within the thread's WebAssembly instance. Each piece of work has a workspace, whose areas are
// released together when the work ends.
import { BATCH_ROWS } from '../../base/rows.js';
import type { ByteText } from '../../base/text.js';
import * as codes from './codes.js';
import { Instance } from './instance.js';

/** A reusable buffer in the WebAssembly's memory, which grows on demand. */
export class Area {
  address = 0;
  private size = -1;

  constructor(private readonly instance: Instance) {}

  /** Makes the area at least `size` bytes large, and returns its address. If it has to grow, its contents are lost. */
  fit(size: number): number {
    if (size <= this.size) return this.address;
    this.release();
    // Some spare room is added, so that pages of about the same size can reuse one allocation.
    const roomy = size + Math.min(size >> 3, 1 << 16);
    this.address = this.instance.allocate(roomy);
    this.size = roomy;
    return this.address;
  }

  hold(bytes: Uint8Array): number {
    const address = this.fit(bytes.length);
    // `fill` is used because it is a plain memcpy, while `set` copies from shared memory a word at a time.
    if (bytes.length > 0) this.instance.bytes.fill(bytes, address, address + bytes.length);
    return address;
  }

  /**
   * Copies some texts into this area of memory, and lists their addresses and lengths at `cells`. A null is listed with
   * the special length NO_KEY.
   */
  holdTexts(texts: (ByteText | null)[], cells: number): void {
    const all = texts.join('');
    let address = this.fit(all.length);
    const { bytes, words } = this.instance;
    bytes.write(all, address, 'latin1');
    for (let index = 0; index < texts.length; index++) {
      const text = texts[index];
      words[cells / 4 + 2 * index] = address;
      words[cells / 4 + 2 * index + 1] = text?.length ?? codes.NO_KEY;
      address += text?.length ?? 0;
    }
  }

  release(): void {
    if (this.address !== 0) this.instance.wasm.release(this.address);
    this.address = 0;
    this.size = -1;
  }
}

/** A group of memory areas that belong to one piece of work, and are released together. */
export class Workspace {
  private readonly areas: Area[] = [];
  /** The number of this workspace's memory areas that have been handed out so far. */
  private used = 0;
  private lent?: Workspace;
  /** An area for temporary data, which any function may overwrite. */
  readonly scratch: Area;
  /** The most cells that a list holds. A scanner lowers this number for a wide table, before it makes any list. */
  batchRows = BATCH_ROWS;

  constructor(readonly instance: Instance) {
    this.scratch = this.area();
  }

  area(): Area {
    this.areas[this.used] ??= new Area(this.instance);
    return this.areas[this.used++];
  }

  allocate(size: number): number {
    return this.area().fit(size);
  }

  /**
   * Runs `work` with a temporary workspace in the same memory, whose areas are released as soon as the work returns.
   */
  briefly<T>(work: (space: Workspace) => T): T {
    const space = new Workspace(this.instance);
    try {
      return work(space);
    } finally {
      space.release();
    }
  }

  /** Returns a second workspace for temporary use. Its areas are valid until the next call, which reuses them. */
  lend(): Workspace {
    this.lent ??= new Workspace(this.instance);
    // All of its memory areas can be handed out again, except for the first, which is its `scratch`.
    this.lent.used = 1;
    return this.lent;
  }

  release(): void {
    for (const area of this.areas) area.release();
    this.lent?.release();
  }
}

/** Provides a workspace for each piece of work, and keeps the thread's WebAssembly instance alive between them. */
export class Allocator {
  private instance = Instance.get();

  /** Yields what `work` yields. If the work runs out of memory, it is called again with a larger limit. */
  *stream<T>(work: (space: Workspace) => Iterable<T>): Generator<T> {
    for (;;) {
      const space = new Workspace(this.instance);
      try {
        return yield* work(space);
      } catch (error) {
        this.instance = space.instance.after(error);
      } finally {
        space.release();
      }
    }
  }

  run<T>(work: (space: Workspace) => T): T {
    const [result] = this.stream((space) => [work(space)]);
    return result;
  }
}
