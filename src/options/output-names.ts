// Refuses an output name whose ending promises a format or a compression that mrjoin would not write there, such as
// `.xml`. The check runs before any input is read.
import { usageError } from '../base/errors.js';
import { FORMATS, formatNamed, isBinary } from '../formats/registry.js';
import { canCompress, withoutCodec } from '../storage/codecs.js';
import { reportFormatOf } from './report-format.js';
import { anyOf } from './value-types.js';

const endings = (list: string): Set<string> => new Set(list.trim().split(/\s+/));

/** The endings of compressed files and archives. */
const PACKED = endings(`
  7z bgz bgzf br brotli bz bz2 bzip2 cab cpio deflate gzip jar lz lz4 lzf lzma lzo lzo_deflate lzop rar snappy sz
  tar taz tb2 tbz tbz2 tgz tlz txz tzst xz z zip zipx zlib zst zstd zz`);

const KNOWN_FORMATS = endings(`
  arrow arrows avro carbondata feather ipc lance orc parq parquet pq pqt rc rcfile seq sequencefile vortex
  bson cbor geojson json json5 jsonl jsonlines ldjson msgpack ndjson pb protobuf tfrecord tfrecords toml xml yaml yml
  fods gnumeric numbers ods ots sxc xls xlsb xlsm xlsx xlt xltm xltx
  accdb db db3 dbf ddb duckdb gpkg mdb shp sql sqlite sqlite3
  arff dta fst h5 h5ad hdf hdf5 mat nc npy npz pickle pkl qs rda rdata rds sas7bdat sav xpt zsav
  bam bcf bigbed bigwig cram
  doc docx htm html markdown md odt pdf rtf tex xhtml`);

/**
 * Refuses an output's name if its ending promises a format or a compression that mrjoin cannot write there. `canZip` is
 * false for an output folder on Hadoop, because its part files are never compressed.
 */
export function checkOutputName(path: string, option: string, canZip: boolean): void {
  const isZipped = canZip && canCompress(path);
  const ending = isZipped ? lastEndingOf(withoutCodec(path)) : lastEndingOf(path);
  if (PACKED.has(ending) || ending === 'gz') {
    throw usageError(
      `${option} ${path} names a compression or an archive that mrjoin can't write${canZip ? '' : ' on Hadoop'}: .${ending}`,
      canZip
        ? 'End the name with .gz or .zst, or pipe the rows to a program that compresses them.'
        : 'Take that ending off the name.',
    );
  }
  const format = option === '--report' && reportFormatOf(path) !== 'xlsx' ? undefined : formatNamed(path);
  if (isZipped && isBinary(format)) {
    throw usageError(`${option} ${path} would pack a format that is compressed already`, 'Take the last ending off.');
  }
  if (KNOWN_FORMATS.has(ending) && !format && option !== '--report') {
    throw usageError(
      `${option} ${path} names a format that mrjoin can't write: .${ending}`,
      `End the name with ${anyOf(FORMATS.map((name) => `.${name}`))}.`,
    );
  }
}

const lastEndingOf = (path: string): string => /[^/]\.(\w+)\/*$/.exec(path)?.[1].toLowerCase() ?? '';
