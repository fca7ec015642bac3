// Reads what a workbook's sheets share: their list, the strings and the number formats.
import { posix } from 'node:path';
import { JoinError } from '../../base/errors.js';
import type { Archive } from './archive.js';
import { EPOCH_1900, EPOCH_1904 } from './dates.js';
import { builtInFormat, type NumberFormat, parseFormat } from './number-formats.js';
import type { SharedStrings } from './shared-strings.js';
import { type Attributes, decodeXml, type XmlListener } from './xml-parser.js';

export interface Book {
  sheets: { name: string; part: string; isHidden: boolean }[];
  strings: SharedStrings;
  /** The number format of each style, by the number that cells give in their `s` attribute. */
  formats: NumberFormat[];
  /** The time from which the workbook counts its days, in milliseconds since 1970. */
  epoch: number;
  /** The workbook asks to be calculated when it is opened, which shows that its writer could not calculate formulas. */
  isUncalculated: boolean;
}

/** Gathers a string from its runs of formatted text, and leaves out the phonetic guides that Japanese text may have. */
export class RichText {
  private text = '';
  private isInText = false;
  private isInGuide = false;

  open(name: string): void {
    if (name === 't') this.isInText = !this.isInGuide;
    else if (name === 'rPh') this.isInGuide = true;
  }

  close(name: string): void {
    if (name === 't') this.isInText = false;
    else if (name === 'rPh') this.isInGuide = false;
  }

  add(text: string): void {
    if (this.isInText) this.text += text;
  }

  take(): string {
    const { text } = this;
    this.text = '';
    return withoutEscapes(text);
  }
}

/** Decodes escapes such as `_x000D_`, by which a workbook stores the characters that XML cannot hold. */
export const withoutEscapes = (text: string): string =>
  text.includes('_x')
    ? text.replace(/_x([\da-fA-F]{4})_/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)))
    : text;

const isOn = (value?: string): boolean => value === '1' || value === 'true';

/** In its manual mode, XlsxWriter does not ask for a calculation. Its workbooks are then known by their fixed `calcId`. */
const isUncalculated = ({ fullCalcOnLoad, calcId, calcOnSave }: Attributes): boolean =>
  isOn(fullCalcOnLoad) || (calcId === '124519' && calcOnSave === '0');

export async function readBook(archive: Archive, strings: SharedStrings): Promise<Book> {
  const main =
    (await relationsOf(archive, '')).find(({ type }) => type === 'officeDocument')?.part ?? 'xl/workbook.xml';
  if (archive.sizeOf(main) === undefined || main.endsWith('.bin')) {
    const remedy =
      'Save a spreadsheet as .xlsx. If this is a zipped table, unpack it or give it a name that ends in .zip.';
    throw new JoinError('BAD_FILE', 'this is a zip archive, but no .xlsx workbook', remedy, { file: archive.name });
  }
  const relations = await relationsOf(archive, main);
  const book: Book = {
    sheets: [],
    strings,
    formats: [],
    epoch: EPOCH_1900,
    isUncalculated: false,
  };
  const addSheet = (attributes: Attributes): void => {
    const id = Object.entries(attributes).find(([name]) => name.endsWith(':id'))?.[1];
    const part = relations.find((own) => own.id === id && own.type === 'worksheet')?.part;
    const { name = '', state = 'visible' } = attributes;
    if (part) book.sheets.push({ name: withoutEscapes(decodeXml(name)), part, isHidden: state !== 'visible' });
  };
  await archive.parseWhole(main, {
    open(name, attributes) {
      if (name === 'sheet') addSheet(attributes());
      if (name === 'workbookPr' && isOn(attributes().date1904)) book.epoch = EPOCH_1904;
      if (name === 'calcPr') book.isUncalculated = isUncalculated(attributes());
    },
  });
  if (book.sheets.length === 0) throw new Error('it has no sheet');
  for (const { type, part } of relations) {
    if (archive.sizeOf(part) === undefined) continue;
    if (type === 'sharedStrings') await archive.parseWhole(part, stringsListener(strings), strings);
    if (type === 'styles') await archive.parseWhole(part, stylesListener(book.formats));
  }
  return book;
}

/** Lists the parts that the part `owner` refers to. */
export async function relationsOf(archive: Archive, owner: string) {
  const folder = posix.dirname(owner);
  const relations: { id?: string; type: string; part: string }[] = [];
  const list = posix.join(folder, '_rels', `${posix.basename(owner)}.rels`);
  if (archive.sizeOf(list) === undefined) return relations;
  await archive.parseWhole(list, {
    open(name, attributes) {
      const { Id: id, Type: type = '', Target: target = '' } = attributes();
      const part = posix.resolve('/', folder, decodeXml(target)).slice(1);
      if (name === 'Relationship') relations.push({ id, type: posix.basename(type), part });
    },
  });
  return relations;
}

function stringsListener(strings: SharedStrings): XmlListener {
  const text = new RichText();
  return {
    open: (name) => text.open(name),
    text: (piece) => text.add(piece),
    close: (name) => (name === 'si' ? strings.add(text.take()) : text.close(name)),
  };
}

function stylesListener(formats: NumberFormat[]): XmlListener {
  const custom = new Map<number, NumberFormat>();
  let section = '';
  return {
    open(name, attributes) {
      if (['numFmts', 'cellStyleXfs', 'cellXfs', 'dxfs'].includes(name)) section = name;
      const id = name === 'numFmt' || name === 'xf' ? Number(attributes().numFmtId ?? 0) : 0;
      if (name === 'numFmt' && section === 'numFmts')
        custom.set(id, parseFormat(decodeXml(attributes().formatCode ?? '')));
      if (name === 'xf' && section === 'cellXfs') formats.push(custom.get(id) ?? builtInFormat(id));
    },
  };
}
