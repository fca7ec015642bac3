import { readdirSync, readFileSync } from 'node:fs';

/** Follows a process and its descendants through Linux's /proc. */
export class ProcessTree {
  private readonly members = new Set<number>();
  private readonly seen = new Set<number>();

  constructor(private readonly root: number) {}

  /** The resident memory of the root's descendants, added up. The root only times them, so it is left out. */
  residentKib(): number {
    this.findNewMembers();
    let total = 0;
    for (const pid of this.members) total += statusField(pid, 'VmRSS');
    return total;
  }

  private findNewMembers(): void {
    for (const pid of readdirSync('/proc').map(Number)) {
      if (Number.isNaN(pid) || this.seen.has(pid)) continue;
      this.seen.add(pid);
      const parent = statusField(pid, 'PPid');
      if (parent === this.root || this.members.has(parent)) this.members.add(pid);
    }
  }
}

/** Zero once the process has ended. */
function statusField(pid: number, field: string): number {
  try {
    const status = readFileSync(`/proc/${pid}/status`, 'latin1');
    return Number(new RegExp(`^${field}:\\s*(\\d+)`, 'm').exec(status)?.[1] ?? 0);
  } catch {
    return 0;
  }
}
