// Recognises files that are not delimited text by their first bytes or their names, and says how to make them readable.
import { quote } from 'shlex';
import { JoinError } from '../../base/errors.js';

interface Kind {
  what: string;
  signature?: RegExp;
  /**
   * Matches the file endings of this kind of binary file, but only those that a text file never has. For example, many
   * .xls files are really TSV, and many .seq files are genome sequences in text.
   */
  ending?: RegExp;
  remedy(file: string): string;
}

const LONGEST_SIGNATURE = 16;

const convert = (command: (file: string) => string) => (file: string) => `Convert it with: ${command(file)}`;
const unpack = (command: string) => (file: string) => `Unpack it with: ${command} ${file}`;
const rename = (ending: string, command: string) => () => `End its name in ${ending}, or pipe it through ${command}.`;

const giveToCommand = () => 'Give it to the mrjoin command, in a table that has no parts of another format.';

const ORC_TO_PARQUET =
  "python3 -c 'import sys, pyarrow.orc as o, pyarrow.parquet as p; p.write_table(o.read_table(sys.argv[1]), sys.argv[2])'";

const KINDS: Kind[] = [
  { what: 'gzip data', signature: /^\x1f\x8b\x08/, remedy: rename('.gz', 'gunzip') },
  { what: 'zstd data', signature: /^(\x28\xb5\x2f\xfd|[P-_]\*M\x18)/, remedy: rename('.zst', 'zstd -d') },
  { what: 'bzip2 data', signature: /^BZh\d1AY&SY/, remedy: rename('.bz2', 'bunzip2') },
  { what: 'xz data', signature: /^\xfd7zXZ\0/, ending: /\.(xz|lzma)$/i, remedy: unpack('xz -dk') },
  { what: 'lzo data', signature: /^\x89LZO\0/, ending: /\.lzo$/i, remedy: unpack('lzop -d') },
  {
    what: "Hadoop's lzo data",
    ending: /\.lzo_deflate$/i,
    remedy: convert((file) => `hadoop fs -text ${file} > table.tsv`),
  },
  { what: "the lz4 command's data", signature: /^\x04"M\x18/, remedy: unpack('lz4 -d') },
  { what: 'a zip archive', ending: /\.zip$/i, remedy: unpack('unzip') },
  {
    what: 'a workbook or a zip archive',
    signature: /^PK\x03\x04/,
    remedy: giveToCommand,
  },
  { what: 'a 7z archive', signature: /^7z\xbc\xaf/, ending: /\.7z$/i, remedy: unpack('7z x') },
  { what: 'a tar archive', ending: /\.(tgz|tar(\.(gz|zst|bz2))?)$/i, remedy: unpack('tar -xf') },
  {
    what: 'an .xls workbook, or one with a password',
    signature: /^\xd0\xcf\x11\xe0\xa1/,
    remedy: convert((file) => `soffice --headless --convert-to xlsx ${file}`),
  },
  {
    what: 'an ORC file',
    signature: /^ORC[\s\S]*[\0\x02-\x08]/,
    ending: /\.orc$/i,
    remedy: convert((file) => `${ORC_TO_PARQUET} ${file} table.parquet`),
  },
  {
    what: 'an Avro file',
    signature: /^Obj\x01[\s\S]{0,3}(avro\.|[\0\x02-\x08])/,
    ending: /\.avro$/i,
    remedy: giveToCommand,
  },
  {
    what: 'a SequenceFile',
    signature: /^SEQ[\x04-\x06]/,
    remedy: convert((file) => `hadoop fs -text ${file} > table.tsv`),
  },
  {
    what: 'a Parquet file',
    signature: /^PAR1\x15/,
    remedy: giveToCommand,
  },
  {
    what: 'UTF-32 text',
    signature: /^(\xff\xfe\0\0|\0\0\xfe\xff)/,
    remedy: () => 'Use mrjoin with --encoding utf-32.',
  },
  {
    what: 'UTF-16 text',
    signature: /^(\xff\xfe|\xfe\xff)/,
    remedy: () => 'Use mrjoin, which converts it, or pipe it through iconv.',
  },
  {
    what: 'UTF-16 text with no byte-order mark',
    signature: /^([^\0]\0){3}[\s\S]*?[\r\n]\0/,
    remedy: () => 'Use mrjoin with --encoding utf-16le.',
  },
  {
    what: 'UTF-16 text with no byte-order mark',
    signature: /^(\0[^\0]){3}[\s\S]*?\0[\r\n]/,
    remedy: () => 'Use mrjoin with --encoding utf-16be.',
  },
];

/** Web applications often export HTML or XML and call it an .xls workbook. */
const MARKUP_AS_XLS: Kind = {
  what: 'HTML or XML under the name .xls',
  remedy: convert((file) => `soffice --headless --convert-to xlsx ${file}`),
};

export function checkIsText(start: Buffer, file: string): void {
  const mayBeUtf16 = start[0] === 0 || start[1] === 0;
  const text = start.toString('latin1', 0, mayBeUtf16 ? start.length : LONGEST_SIGNATURE);
  const isMarkup = /\.xls$/i.test(file) && /^(\xef\xbb\xbf)?\s*</.test(text);
  const kind = isMarkup
    ? MARKUP_AS_XLS
    : KINDS.find(({ signature, ending }) => ending?.test(file) || signature?.test(text));
  if (!kind) return;
  const word = quote(file.startsWith('-') ? `./${file}` : file);
  throw new JoinError('BAD_FILE', `this is ${kind.what}`, kind.remedy(word), { file });
}
