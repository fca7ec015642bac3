// A file that is written beside its place, and moved there once it is complete.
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
  /** It is private, and on the same disk as the place. It also holds what was replaced, until the run has ended. */
  private readonly folder: string;
  readonly path: string;
  private readonly backup: string;
  private replaced?: Stats;
  /** The folder has the only copy of what was replaced. */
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
    // With a second link the name is never missing, but a folder, or a file on FAT, cannot have one.
    if (existing && !succeeds(() => linkSync(place, backup))) renameSync(place, backup);
    this.replaced = existing;
    try {
      renameSync(path, place);
    } catch (error) {
      if (existing) await this.restore(() => files.rename(backup, place));
      throw error;
    }
  }

  /** Undoes `commit`. */
  async rollBack(): Promise<void> {
    const { place, backup, replaced } = this;
    if (!replaced) return files.rm(place, { force: true });
    await this.restore(async () => {
      if (replaced.isDirectory()) await files.rm(place, { force: true });
      await files.rename(backup, place);
    });
  }

  async remove(): Promise<void> {
    // Unless it is empty, it may have a large file, which takes long to delete.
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

/** Only root can give a file to another user, and only a member to a group. */
function inheritAccess(path: string, existing?: Stats): void {
  const usual = 0o666 & ~process.umask();
  if (!existing) {
    chmodSync(path, usual);
    return;
  }
  const mode = existing.isFile() ? existing.mode & 0o777 : usual;
  const keptGroup = succeeds(() => chownSync(path, -1, existing.gid));
  // What the old group was allowed must not pass to another.
  chmodSync(path, keptGroup ? mode : (mode & ~GROUP_BITS) | ((mode & OTHERS_BITS) << 3));
  succeeds(() => chownSync(path, existing.uid, -1));
}
