import type { Shape } from './rows';

/** One way to run the sweep's entries. */
export interface Variant {
  title: string;
  shape: Shape;
  /** Multiplies the rows, so that the variants take about equally long. */
  size: number;
  /** The entries are run as calls of the library, from arrays of objects to an array of objects. */
  inLibrary?: true;
}

const ASCII: Shape = { name: 'ascii', keyWords: 'Smith Okafor Tanaka Rossi Weber Silva Novak'.split(' '), notes: 0 };
const UNICODE: Shape = {
  name: 'unicode',
  keyWords: 'Иванова Müller Dvořák Γεωργίου 田中 Nguyễn García'.split(' '),
  notes: 0,
};

export const VARIANTS: Record<string, Variant> = {
  ascii: { title: 'short rows with ASCII keys', shape: ASCII, size: 1 },
  unicode: { title: 'short rows with keys in other scripts', shape: UNICODE, size: 1 },
  long: { title: 'rows of 30 columns and 900 bytes', shape: { ...ASCII, name: 'long', notes: 24 }, size: 1 / 8 },
  library: { title: 'objects in the library', shape: ASCII, size: 1 / 8, inLibrary: true },
};
