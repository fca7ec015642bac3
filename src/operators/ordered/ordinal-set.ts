const PAGE_BITS = 4096;

/**
 * A set of row numbers, stored as pages of bits. The numbers come in long runs, so each takes little more than one bit.
 */
export class OrdinalSet {
  private readonly pages = new Map<number, Uint8Array>();

  add(ordinal: number): void {
    const [number, bit] = [Math.floor(ordinal / PAGE_BITS), ordinal % PAGE_BITS];
    const page = this.pages.get(number) ?? new Uint8Array(PAGE_BITS / 8);
    this.pages.set(number, page);
    page[bit >> 3] |= 1 << (bit & 7);
  }

  has(ordinal: number): boolean {
    const bit = ordinal % PAGE_BITS;
    return ((this.pages.get(Math.floor(ordinal / PAGE_BITS))?.[bit >> 3] ?? 0) & (1 << (bit & 7))) !== 0;
  }
}
