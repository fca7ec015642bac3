// Gathers result rows in which a tag stands for the cells that pass through.
//
// Each row is taken apart into its tag's row number and the rest of its line. In a lookup the rest is the same for all
// rows of a key, so each distinct line is kept only once, and its cells are later parsed once. A line is compared with
// the one before it, and then looked up in a hash table. That table has a fixed size and forgets lines once it is full,
// so a line may be kept twice, which costs only time.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { Area } from './allocator.js';
import { SET_END, SET_HAS_FOUND, SET_LINES, SET_SLOTS, SLACK, TAG_BYTES } from './codes.js';
import { Instance } from './instance.js';

const MOST_SLOTS = 1 << 18;
const SLOT_BYTES = 8;
/** The hash table is given up as useless only after it has been tried on more than this many distinct lines. */
const TRIAL_LINES = 1 << 12;

export class TaggedRows {
  /** For each row, a 32-bit integer with its number in the block. */
  readonly rowNumbers = new ByteBuffer();
  /** For each result row, a 32-bit integer with the index of its text in the set of distinct lines. */
  readonly lineIndexes = new ByteBuffer();
  private instance = Instance.get();
  /** This area of memory holds the set of distinct lines, followed by the rows that are being added. */
  private area = new Area(this.instance);
  private room = 0;
  private slots = 0;

  get count(): number {
    return this.rowNumbers.length / 4;
  }

  get lineCount(): number {
    return this.word(SET_LINES);
  }

  /** The distinct lines. The view is valid until the thread's instance allocates memory. */
  get lines(): Buffer {
    const { address } = this.area;
    return this.instance.bytes.subarray(address + this.textStart, address + this.word(SET_END));
  }

  /** Discards all the gathered rows, and sizes the hash table for about `rows` new ones. */
  clear(rows: number): void {
    this.rowNumbers.length = 0;
    this.lineIndexes.length = 0;
    this.slots = Math.min(2 ** Math.ceil(Math.log2(rows)), MOST_SLOTS);
    this.reserve(0, this.textStart);
    const { address } = this.area;
    this.instance.bytes.fill(0, address, address + this.textStart).writeInt32LE(this.textStart, address + SET_END);
  }

  add(rows: Buffer): void {
    const used = this.word(SET_END);
    const listBytes = 4 * Math.ceil(rows.length / TAG_BYTES);
    this.reserve(used, SLACK + rows.length + 2 * listBytes);
    const { bytes, wasm } = this.instance;
    const from = this.area.address + used + SLACK;
    const end = from + rows.length;
    bytes.fill(rows, from, end);
    const count = wasm.addLines(this.area.address, this.isClustered ? 0 : this.slots, from, end, end, end + listBytes);
    for (const [list, start] of [[this.rowNumbers, end] as const, [this.lineIndexes, end + listBytes] as const]) {
      list.reserve(4 * count);
      list.length += bytes.copy(list.bytes, list.length, start, start + 4 * count);
    }
  }

  /** Tells whether equal lines have so far come only next to each other, so that the hash table is of no use. */
  private get isClustered(): boolean {
    const { lineCount } = this;
    return lineCount > TRIAL_LINES && this.count > 1.2 * lineCount && this.word(SET_HAS_FOUND) === 0;
  }

  private get textStart(): number {
    return SET_SLOTS + SLOT_BYTES * this.slots;
  }

  private word(place: number): number {
    return this.instance.bytes.readInt32LE(this.area.address + place);
  }

  /**
   * Makes room for `more` bytes after the first `kept`. If the WebAssembly's memory is full, the kept bytes are moved
   * to an instance with a larger limit, because the gathered rows can't be produced again.
   */
  private reserve(kept: number, more: number): void {
    if (kept + more <= this.room) return;
    const { area: old, instance: oldInstance } = this;
    this.room = 2 * kept + more;
    for (this.area = new Area(this.instance); this.area.address === 0; ) {
      try {
        this.area.fit(this.room);
      } catch (error) {
        this.instance = this.instance.after(error);
        this.area = new Area(this.instance);
      }
    }
    oldInstance.bytes.copy(this.instance.bytes, this.area.address, old.address, old.address + kept);
    old.release();
  }
}
