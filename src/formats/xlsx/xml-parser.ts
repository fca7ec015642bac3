// A thin layer over the XML library, which takes bytes and gives the names of tags without their prefixes.
/// <reference path="./saxen.d.ts" />
import { Parser } from 'saxen';

const MOST_DEPTH = 100;

export type Attributes = Record<string, string | undefined>;

/** A listener gets text that is already decoded, but it has to call `decodeXml` on the values of attributes. */
export interface XmlListener {
  open(name: string, attributes: () => Attributes): void;
  close?(name: string): void;
  text?(text: string): void;
}

const ENTITIES: Record<string, string> = { amp: '&', apos: "'", gt: '>', lt: '<', quot: '"' };

/** Decodes entities and line ends. The library's own decoder would cut a character beyond U+FFFF, such as an emoji, to 16 bits. */
export const decodeXml = (text: string): string =>
  /[&\r]/.test(text)
    ? text.replace(/&(?:#x([\da-fA-F]+)|#(\d+)|(amp|apos|gt|lt|quot));|\r\n?/g, (_, hex, decimal, name) => {
        if (hex ?? decimal) return String.fromCodePoint(hex ? Number.parseInt(hex, 16) : Number(decimal));
        return name ? ENTITIES[name] : '\n';
      })
    : text;

const localName = (name: string): string => name.slice(name.indexOf(':') + 1);

export class XmlParser {
  /** The number of elements that have been opened so far. */
  opened = 0;
  private closed = 0;
  private readonly decoder = new TextDecoder('utf-8', { fatal: true });
  private readonly parser: Parser;

  /** `part` names the document in errors. */
  constructor(part: string, listener: XmlListener) {
    this.parser = new Parser()
      .on('openTag', (name, attributes) => {
        if (++this.opened - this.closed > MOST_DEPTH) throw new Error(`${part} is nested too deep`);
        listener.open(localName(name), attributes);
      })
      .on('closeTag', (name) => {
        this.closed++;
        listener.close?.(localName(name));
      })
      .on('text', (text) => listener.text?.(decodeXml(text)))
      .on('cdata', (text) => listener.text?.(text))
      .on('error', (error) => {
        throw new Error(`${part} is not XML (${error.message})`);
      });
  }

  write(bytes: Buffer): void {
    this.parser.write(this.decoder.decode(bytes, { stream: true }));
  }

  /** Writes bytes that end in what looks like an end tag. Returns whether it was one, and not part of a comment or CDATA. */
  writeThroughEndTag(bytes: Buffer): boolean {
    this.write(bytes.subarray(0, -1));
    const { closed } = this;
    this.parser.write('>');
    return this.closed > closed;
  }

  end(): void {
    this.parser.end();
  }
}
