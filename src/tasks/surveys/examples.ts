// Most files of a table are alike. So a survey of their schemas or headers names only the first file of each sort, and
// the driver looks at those examples just as it would have looked at all the files. It then finds the same columns, and
// throws the same errors, as it does for a small table.
import { JoinError } from '../../base/errors.js';

/** The name of the first file of each sort, in the order of the files, with a text that tells that sort from others. */
export type Examples = [signature: string, file: string][];

/** The sort of a file that can't be read. The driver meets the fault when it looks at the first such file. */
const FAULTY = '';

export function mergedExamples(earlier: Examples, later: Examples): Examples {
  const known = new Set(earlier.map(([signature]) => signature));
  return [...earlier, ...later.filter(([signature]) => !known.has(signature))];
}

export class ExampleFinder {
  private readonly found = new Map<string, string>();

  get examples(): Examples {
    return [...this.found];
  }

  /** `sortOf` looks at the file. A failure to fetch its bytes is thrown, as Hadoop's next attempt may succeed. */
  async add(file: string, signatureOf: () => Promise<string>): Promise<void> {
    const signature = await signatureOf().catch((error) => {
      if (error instanceof JoinError && ['BAD_FILE', 'BAD_ROW'].includes(error.code)) return FAULTY;
      throw error;
    });
    if (!this.found.has(signature)) this.found.set(signature, file);
  }
}
