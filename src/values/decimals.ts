// Adds decimals exactly. An as-of join needs exact sums to compare distances that floats are too coarse for. The
// addends are taken from the largest down, and the negligible ones are skipped, so a huge exponent costs nothing.

/** One number of a sum. Its value is `digits` × 10^`exponent`, and its magnitude is below 10^`size`. */
interface Addend {
  digits: bigint;
  exponent: number;
  size: number;
}

function addendOf(decimal: string, sign: bigint): Addend {
  const [mantissa, power = '0'] = decimal.split(/e/i);
  const [whole, fraction = ''] = mantissa.split('.');
  const digits = BigInt(whole + fraction);
  const exponent = Number(power) - fraction.length;
  return { digits: sign * digits, exponent, size: exponent + String(digits < 0 ? -digits : digits).length };
}

/** An addend this many decimal places below the sum's last digit is too small to matter, and is skipped. */
const NEGLIGIBLE = 20;

/** Returns the sum of `added` minus the sum of `taken`. The sign is exact, however far apart the numbers' sizes are. */
export function sumOf(added: string[], taken: string[]): { sign: number; value: number } {
  const addends = [...added.map((text) => addendOf(text, 1n)), ...taken.map((text) => addendOf(text, -1n))];
  let digits = 0n;
  let exponent = 0;
  for (const addend of addends.filter((addend) => addend.digits !== 0n).sort((a, b) => b.size - a.size)) {
    if (digits === 0n) exponent = addend.exponent;
    if (addend.size < exponent - NEGLIGIBLE) break;
    const lowest = Math.min(exponent, addend.exponent);
    digits = digits * 10n ** BigInt(exponent - lowest) + addend.digits * 10n ** BigInt(addend.exponent - lowest);
    exponent = lowest;
  }
  return { sign: Math.sign(Number(digits)), value: Number(`${digits}e${exponent}`) };
}
