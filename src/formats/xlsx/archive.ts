// A workbook is a zip file of XML documents, which are called parts. Each part is parsed while it is being unpacked.
//
// Most of a large part is one element over and over: a row or a shared string. A caller may give a shortcut that reads
// such elements faster than the XML library does. The library then parses up to the end of one of them, and the
// shortcut takes as many of the following ones as it can. The library goes on from where the shortcut stopped, and never
// learns of the elements that it missed. So whatever the shortcut does not know is still read, or refused, by the library.
import { isUtf8 } from 'node:buffer';
import { type Entry, openPromise, type ZipFile } from 'yauzl';
import { asJoinError, JoinError } from '../../base/errors.js';
import type { LocalFile } from '../../storage/local/read.js';
import { expandsTooMuch, MOST_ENTRIES, MOST_EXPANSION, unpack } from '../../storage/zip.js';
import { type XmlListener, XmlParser } from './xml-parser.js';

const MIB = 2 ** 20;
const LARGEST_PART = 4096 * MIB;
/** The most bytes between two tags. A cell holds 32,767 characters at most, so no real workbook comes near it. */
const LONGEST_TOKEN = 4 * MIB;
/** The library parses at most this many bytes before the caller gets its turn. */
const STEP_BYTES = 1 << 14;

export interface Shortcut {
  /** The name of the XML elements that this fast reader takes over from the XML library, such as `row`. */
  readonly element: string;
  /** Receives the next piece of the part, and the prefix of its tags, such as `x:`. */
  load(piece: Buffer, prefix: string): void;
  /**
   * Reads whole XML elements from this offset in the loaded bytes, and returns the offset after them. It may read none.
   */
  take(at: number): number;
}

/**
 * Returns the namespace prefix of an XML document's first tag, such as `x:`. If later tags have another prefix, the
 * fast reader matches none of them, and the XML library reads them all.
 */
const prefixOf = (start: Buffer): string => /<(\w{1,20}:)?\w/.exec(start.toString('latin1', 0, 1024))?.[1] ?? '';

export const tooLarge = (file: string, reason: string): JoinError =>
  new JoinError('BAD_FILE', reason, 'Save the sheet as CSV.', { file });

export function damaged(file: string, error: unknown): JoinError {
  if (error instanceof JoinError || Object(error).syscall) return asJoinError(error, file);
  return new JoinError(
    'BAD_FILE',
    `this is not a whole .xlsx workbook: ${(error as Error).message.split('. ')[0]}`,
    'If it was cut short, copy it again. If it is an .xls file or has a password, save it as .xlsx without one.',
    { file },
    error,
  );
}

export class Archive {
  private constructor(
    readonly name: string,
    private readonly path: string,
    private readonly zip: ZipFile,
    private readonly entries: Map<string, Entry>,
    private readonly signal: AbortSignal,
  ) {}

  /** Opens the archive, calls `read` with it, and closes it. Any error is reworded as one about this file. */
  static async with<T>({ name, path }: LocalFile, signal: AbortSignal, read: (archive: Archive) => Promise<T>) {
    let zip: ZipFile | undefined;
    try {
      zip = await openPromise(path, { autoClose: false });
      if (zip.entryCount > MOST_ENTRIES) throw tooLarge(name, `it has more than ${MOST_ENTRIES} parts`);
      const entries = new Map<string, Entry>();
      for await (const entry of zip.eachEntry()) entries.set(entry.fileName.toLowerCase(), entry);
      return await read(new Archive(name, path, zip, entries, signal));
    } catch (error) {
      signal.throwIfAborted();
      throw damaged(name, error);
    } finally {
      zip?.close();
    }
  }

  /** Returns a part's unpacked size, or undefined if the workbook has no such part. */
  sizeOf(part: string): number | undefined {
    return this.entries.get(part.toLowerCase())?.uncompressedSize;
  }

  /** Parses a part in small steps. After each it yields the number of bytes read, so that the caller can write or stop. */
  async *parse(part: string, listener: XmlListener, shortcut?: Shortcut): AsyncGenerator<number> {
    const parser = new XmlParser(part, listener);
    let prefix: string | undefined;
    let read = 0;
    let bytesSinceTag = 0;
    for await (const piece of unpack(this.zip, this.path, this.entry(part), this.signal)) {
      prefix ??= prefixOf(piece);
      shortcut?.load(piece, prefix);
      let endTag = shortcut && `</${prefix}${shortcut.element}>`;
      for (let at = 0; at < piece.length; ) {
        const { opened } = parser;
        const step = piece.subarray(at, at + STEP_BYTES);
        const found = endTag ? step.indexOf(endTag) : -1;
        const bytes = endTag && found >= 0 ? step.subarray(0, found + endTag.length) : step;
        if (found < 0) parser.write(bytes);
        // The end tag was inside CDATA or a comment. Such text would be parsed again at every further match, so the
        // search for end tags stops until the next piece of XML.
        else if (!parser.writeThroughEndTag(bytes)) endTag = undefined;
        at += bytes.length;
        bytesSinceTag = parser.opened > opened ? 0 : bytesSinceTag + bytes.length;
        if (bytesSinceTag > LONGEST_TOKEN) throw tooLarge(this.name, `${part} has a text of more than 4 MB`);
        yield read + at;
        while (shortcut && endTag && found >= 0) {
          const next = shortcut.take(at);
          if (next === at) break;
          if (!isUtf8(piece.subarray(at, next))) throw new Error(`${part} is not UTF-8`);
          at = next;
          yield read + at;
        }
      }
      read += piece.length;
    }
    parser.end();
  }

  async parseWhole(part: string, listener: XmlListener, shortcut?: Shortcut): Promise<void> {
    for await (const _ of this.parse(part, listener, shortcut));
  }

  private entry(part: string): Entry {
    const entry = this.entries.get(part.toLowerCase());
    if (!entry) throw new Error(`it has no ${part}`);
    const { compressedSize, uncompressedSize: size } = entry;
    if (size <= LARGEST_PART && !expandsTooMuch(compressedSize, size)) return entry;
    const limit = `4 GB, or ${MOST_EXPANSION} times its packed size`;
    throw tooLarge(this.name, `${part} would swell to ${Math.round(size / MIB)} MB, which is more than ${limit}`);
  }
}
