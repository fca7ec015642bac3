// Writes a local output atomically. The file is written as a draft in a hidden folder beside its destination, and is
// renamed into place once it is complete.
import {
  chmodSync,
  chownSync,
  promises as files,
  linkSync,
  mkdtempSync,
  renameSync,
  rmdirSync,
  type Stats,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { JoinError } from '../../base/errors.js';
import { existsError } from '../refusals.js';
import { statIfAny, succeeds } from './blocking.js';

export class Draft {
  /**
   * The draft's private folder, on the same disk as the destination. It also keeps the file that the draft replaced,
   * until the run has ended.
   */
  private readonly folder: string;
  readonly path: string;
  private readonly backup: string;
  private replaced?: Stats;
  /** Whether the draft's folder must be kept, because it holds the only copy of the file that the output replaced. */
  private mustStay = false;

  constructor(
    private readonly name: string,
    private readonly place: string,
  ) {
    this.folder = mkdtempSync(join(dirname(place), '.mrjoin-'));
    this.path = join(this.folder, 'result');
    this.backup = join(this.folder, 'replaced');
  }

  async commit(overwrite: boolean): Promise<void> {
    const { place, path, backup } = this;
    const existing = statIfAny(place);
    if (existing && !overwrite) throw existsError(this.name);
    inheritAccess(path, existing);
    // The old file is backed up by a hard link, so that its name never goes missing. A folder, or a file on FAT, cannot
    // have a hard link, and is renamed instead.
    if (existing && !succeeds(() => linkSync(place, backup))) renameSync(place, backup);
    this.replaced = existing;
    try {
      renameSync(path, place);
    } catch (error) {
      if (existing) await this.restore(() => files.rename(backup, place));
      throw error;
    }
  }

  /** Undoes `commit`, by removing the new file or putting back the one that it replaced. */
  async rollBack(): Promise<void> {
    const { place, backup, replaced } = this;
    if (!replaced) return files.rm(place, { force: true });
    await this.restore(async () => {
      if (replaced.isDirectory()) await files.rm(place, { force: true });
      await files.rename(backup, place);
    });
  }

  async remove(): Promise<void> {
    // Only an empty folder is removed synchronously. Any other may hold a large file, which takes long to delete.
    if (this.mustStay || succeeds(() => rmdirSync(this.folder))) return;
    await files.rm(this.folder, { recursive: true, force: true });
  }

  private async restore(move: () => Promise<void>): Promise<void> {
    try {
      await move();
    } catch (error) {
      this.mustStay = true;
      const reason = 'the run failed, and the earlier output could not be put back';
      throw new JoinError('IO', reason, `It is kept as ${this.backup}.`, { file: this.name }, error);
    }
  }
}

const GROUP_BITS = 0o070;
const OTHERS_BITS = 0o007;

/**
 * Gives a new file the permissions, the group and the owner of the file that it replaces, as far as that is allowed.
 * Only root can change a file's owner, and only a member of a group can give a file to that group.
 */
function inheritAccess(path: string, existing?: Stats): void {
  const usual = 0o666 & ~process.umask();
  if (!existing) {
    chmodSync(path, usual);
    return;
  }
  const mode = existing.isFile() ? existing.mode & 0o777 : usual;
  const keptGroup = succeeds(() => chownSync(path, -1, existing.gid));
  // If the file's group could not be kept, its new group gets only the permissions that everyone else had.
  chmodSync(path, keptGroup ? mode : (mode & ~GROUP_BITS) | ((mode & OTHERS_BITS) << 3));
  succeeds(() => chownSync(path, existing.uid, -1));
}
