export const PLUS = 0x2b;
export const MINUS = 0x2d;
export const POINT = 0x2e;
export const ZERO = 0x30;
/** Eight ASCII zeros in one 64-bit word. */
export const ZEROS = (u64(0x30303030) << 32) | 0x30303030;
export const COLON = 0x3a;
export const LETTER_P = 0x50;
export const LETTER_S = 0x53;
export const LETTER_T = 0x54;
export const LETTER_Z = 0x5a;
