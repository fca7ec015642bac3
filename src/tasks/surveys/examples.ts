// Most files of a table are alike. So a survey of their schemas or headers gives each file a *signature*, a text that
// only files with the same schema or header share, and names only the first file with each. The driver looks at those
// examples just as it would have looked at all the files. It then finds the same columns, and throws the same errors,
// as it does for a small table.
import { JoinError } from '../../base/errors.js';

/**
 * Each distinct schema or header of a table, as a signature, with the name of the first file that has it. They are in
 * the order of the files.
 */
export type Examples = [signature: string, file: string][];

/** The signature of a file that can't be read. The driver gets the same error when it looks at the first such file. */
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

  /**
   * Notes a file if it is the first with its signature, which `signatureOf` reads. An I/O error is thrown and not
   * noted, as Hadoop's next attempt may succeed.
   */
  async add(file: string, signatureOf: () => Promise<string>): Promise<void> {
    const signature = await signatureOf().catch((error) => {
      if (error instanceof JoinError && ['BAD_FILE', 'BAD_ROW'].includes(error.code)) return FAULTY;
      throw error;
    });
    if (!this.found.has(signature)) this.found.set(signature, file);
  }
}
