// Reads a table of several files in any format, whose files may order their columns differently, lack some, and lie in
// partition folders. The format's own scanner reads what each file stores, and a splicer then adds the other cells.
import type { Rows } from '../../base/rows.js';
import type { ByteText } from '../../base/text.js';
import type { Kernel } from '../../kernel/kernel.js';
import type { Findings } from '../../rules/counts.js';
import type { Block } from '../blocks.js';
import type { Folder, Format, FormatSpec, Reading, Scan, Scanner } from '../format.js';
import { partScan } from './part-scan.js';
import { partitionValues, storedColumn } from './partitions.js';
import { Splicer } from './splicer.js';

/**
 * Scanners are cached for up to this many different orders of columns. If a table has more, the cache starts afresh.
 */
const MOST_KEPT_SCANNERS = 32;

/** Returns the format of a table of several files. `plainFormat` gives the format of one file by itself. */
export function folderFormat(spec: FormatSpec, folder: Folder, plainFormat: (spec: FormatSpec) => Format): Format {
  const plain = plainFormat(
    'wanted' in spec ? { ...spec, wanted: spec.wanted?.flatMap((column) => storedColumn(column, folder) ?? []) } : spec,
  );
  async function* withPartition(blocks: AsyncGenerator<Block>, file: string): AsyncGenerator<Block> {
    const partition = partitionValues(file, folder.partitions);
    for await (const block of blocks) yield { ...block, partition };
  }
  return {
    ...plain,
    blocks(reader, sizes, part) {
      const blocks = plain.blocks(reader, sizes, part);
      return folder.partitions.length > 0 ? withPartition(blocks, part?.file?.name ?? reader.name) : blocks;
    },
    scanner: (scan, reading, findings, kernel) =>
      new FolderScanner(scan, folder, reading, findings, plainFormat, kernel),
  };
}

interface Part {
  scanner: Scanner;
  /** Adds the cells that the file does not store. There is no splicer if the file holds every cell that is wanted. */
  splicer?: Splicer;
}

/** Scans each block with a scanner that fits the order of the columns in the block's file. */
class FolderScanner implements Scanner {
  private readonly parts = new Map<string, Part>();
  private last?: Scanner;

  constructor(
    private readonly spec: Scan,
    private readonly folder: Folder,
    private readonly reading: Reading,
    private readonly findings: Findings,
    private readonly plainFormat: (spec: FormatSpec) => Format,
    private readonly kernel?: Kernel,
  ) {}

  get lines(): number {
    return this.last?.lines ?? 0;
  }

  get widest(): number {
    return this.folder.stored + this.folder.partitions.length;
  }

  scan(block: Block): Iterable<Rows> {
    const { scanner, splicer } = this.partOf(block);
    this.last = scanner;
    return splicer ? splicer.splice(scanner.scan(block), block.partition ?? NO_PARTITION_VALUES) : scanner.scan(block);
  }

  linesOfRows(block: Block): number[] {
    return this.partOf(block).scanner.linesOfRows?.(block) ?? [];
  }

  private partOf({ columns }: Block): Part {
    const { parts, spec, reading, kernel } = this;
    const order = columns?.join() ?? '';
    let part = parts.get(order);
    if (part) return part;
    const { scan, splices } = partScan(spec, this.folder, columns);
    part = {
      scanner: this.plainFormat(scan.format).scanner(scan, reading, this.findings, kernel),
      splicer: splices && new Splicer(splices, spec.nullMarker, reading.rules, kernel),
    };
    if (parts.size === MOST_KEPT_SCANNERS) parts.clear();
    parts.set(order, part);
    return part;
  }
}

const NO_PARTITION_VALUES: (ByteText | null)[] = [];
