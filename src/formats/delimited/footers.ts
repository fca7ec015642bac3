// Recognises the footers that programs write below a table. An outer join would otherwise write each as a row.
import { type ByteText, shown } from '../../base/text.js';

const GFF_COLUMNS = 9;

const FOOTERS: { line: RegExp; width?: number; what: string; remedy: string }[] = [
  {
    line: /^\(\d+ rows?( affected)?\)$/,
    what: "a database client's count of rows",
    remedy: "Give --comment '(' to drop it, or export the table again, as with psql --csv.",
  },
  { line: /^\\\.$/, what: 'the end of a Postgres dump', remedy: 'Give --escape backslash.' },
  {
    line: /^(##FASTA$|>\w)/,
    width: GFF_COLUMNS,
    what: 'the start of the sequences in a GFF file',
    remedy: "Cut them off first, as with sed '/^##FASTA/,$d'",
  },
];

/** Returns an error's reason and remedy if a line of one cell is a known footer for a table of the given width. */
export function footerFault(text: ByteText, width?: number): { reason: string; remedy: string } | undefined {
  const found = FOOTERS.find((footer) => (footer.width ?? width) === width && footer.line.test(text));
  return found && { reason: `${shown(text)} is not a row but ${found.what}`, remedy: found.remedy };
}
