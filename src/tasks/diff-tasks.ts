// The thread tasks that send a diff's possibly changed rows to partitions, where the old table is held in memory.
import { type HeldTable, newRowRouter, oldRowRouter } from '../operators/diff/held-router.js';
import type { Tally } from '../rules/tally.js';
import { type RouteSetup, storingRuns } from './store-runs.js';

export const routeNewRows = (setup: RouteSetup & HeldTable, tally: Tally) =>
  storingRuns(setup, tally, (routing) => newRowRouter(setup, routing));

export const routeOldRows = (setup: RouteSetup & HeldTable, tally: Tally) =>
  storingRuns(setup, tally, (routing) => oldRowRouter(setup, routing));
