// Reads durations in ISO 8601, such as PT90.5S or P1DT2H, and as a clock, such as 26:01:30. Only seconds may have
// decimals here. values/durations.ts is the full parser, which also takes the other notations.
import { HANDED_BACK } from '../../scales';
import { byteAt } from '../bytes';
import { COLON, checkedDigits, decimalsRead, readDecimals, readDigits, skipDigits } from './digits';

// `readDuration` leaves its result in these two variables, as whole seconds and billionths of a second.
export let durationSeconds: i64 = 0;
export let durationBillionths = 0;

const LETTER_D = 0x44;
const LETTER_H = 0x48;
const LETTER_M = 0x4d;
const LETTER_P = 0x50;
const LETTER_S = 0x53;
const LETTER_T = 0x54;

/** Reads a duration that has no sign. Returns where it ends, or HANDED_BACK. */
export function readDuration(from: i32, limit: i32): i32 {
  durationSeconds = 0;
  durationBillionths = 0;
  return byteAt(from) === LETTER_P ? readUnits(from + 1, limit) : readElapsedClock(from, limit);
}

/** Reads what follows the P of a duration in ISO 8601. */
function readUnits(from: i32, limit: i32): i32 {
  let at = addUnits(from, limit, LETTER_D, 86400);
  if (at >= limit || byteAt(at) !== LETTER_T) return at > from ? at : HANDED_BACK;
  const clock = at + 1;
  at = addUnits(addUnits(clock, limit, LETTER_H, 3600), limit, LETTER_M, 60);
  const point = skipDigits(at, limit);
  if (point === at) return at > clock ? at : HANDED_BACK;
  const end = readDecimals(point, limit);
  if (point - at > 15 || end === HANDED_BACK || end === limit || byteAt(end) !== LETTER_S) return HANDED_BACK;
  durationSeconds += readDigits(at, point - at);
  durationBillionths = decimalsRead;
  return end + 1;
}

/**
 * Reads a count of up to eight digits and its unit's letter, and adds that time to `durationSeconds`. Returns the
 * address after the letter, or `at` if the text does not match.
 */
function addUnits(at: i32, limit: i32, letter: i32, seconds: i32): i32 {
  const end = skipDigits(at, limit);
  if (u32(end - at - 1) >= 8 || end === limit || byteAt(end) !== letter) return at;
  durationSeconds += readDigits(at, end - at) * seconds;
  return end + 1;
}

function readElapsedClock(from: i32, limit: i32): i32 {
  const at = addUnits(from, limit, COLON, 3600);
  const minutes = checkedDigits(at, limit);
  const seconds = checkedDigits(at + 3, limit);
  if (at === from || minutes > 59 || seconds > 59 || byteAt(at + 2) !== COLON) return HANDED_BACK;
  durationSeconds += 60 * minutes + seconds;
  const end = readDecimals(at + 5, limit);
  durationBillionths = decimalsRead;
  return end;
}
