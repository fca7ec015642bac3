declare module 'unbzip2-stream/lib/bit_iterator.js' {
  export default function bitsOf(nextBuffer: () => Uint8Array | undefined): { bytesRead: number };
}

declare module 'unbzip2-stream/lib/bzip2.js' {
  const bzip2: {
    /** Reads the header of a bzip2 stream, and returns its compression level. */
    header(bits: object): number;
    /** Decompresses one block, and returns the stream's checksum so far, or null at the end of the stream. */
    decompress(bits: object, put: (byte: number) => void, work: Int32Array, size: number, sum: number): number | null;
  };
  export default bzip2;
}
