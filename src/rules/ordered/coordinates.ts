// The formats of genomics count positions in two ways, and only a file's ending says which.

/** BED counts from 0 and leaves a range's end out. GFF, GTF and VCF count from 1 and keep the end. */
export type Coordinates = 'from 0' | 'from 1';

/** Returns how a file counts positions, if its name says so. An ending such as `.gz` must have been taken off. */
export function coordinatesOf(name: string): Coordinates | undefined {
  if (/\.bed$/i.test(name)) return 'from 0';
  return /\.(?:gff3?|gtf|vcf)$/i.test(name) ? 'from 1' : undefined;
}
