// The messages between the driver and a worker thread. Result rows are not sent as messages, but through a ring buffer
// of slots in shared memory.

import type { Fault } from '../../base/errors.js';
import type { TallyData } from '../../rules/tally.js';
import type { MorselResult, Setup, TaskName } from './tasks.js';

export const RING_SLOTS = 16;
export const RING_SLOT_BYTES = 640 << 10;

export interface Ring {
  slots: Uint8Array;
  /** A shared counter of the slots that are free for the worker to fill. */
  free: Int32Array;
}

export type Message =
  { start: TaskName; setup: Setup<TaskName> } | { morsel: unknown } | { stop: true } | { collectGarbage: true };

export type Reply =
  | { channel: number; start: number; length: number }
  | MorselResult
  | { collected: true }
  | { tally: TallyData }
  | { fault: Fault }
  | { outOfRoom: true };
