// Reads IP addresses as whole numbers. Every IPv6 address is above every IPv4 address, so that a block of one family
// never holds an address of the other.

/** This offset is added to every IPv6 address, to put it above all IPv4 addresses. */
const IPV6 = 1n << 128n;

/** Matches an IPv4 address. A leading zero is refused, because it is octal to some programs and decimal to others. */
const IPV4 = /^(?:(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)(?:\.(?!$)|$)){4}$/;

const parseIpv4 = (text: string): bigint | undefined =>
  IPV4.test(text) ? BigInt(text.split('.').reduce((sum, part) => sum * 256 + Number(part), 0)) : undefined;

function parseIpv6(text: string): bigint | undefined {
  const lastColon = text.lastIndexOf(':');
  const tail = parseIpv4(text.slice(lastColon + 1));
  const halves = (tail === undefined ? text : `${text.slice(0, lastColon)}:0:0`).split('::');
  const [head, rest = []] = halves.map((half) => (half === '' ? [] : half.split(':')));
  const missing = 8 - head.length - rest.length;
  if (halves.length > 2 || (halves.length === 2 ? missing < 1 : missing !== 0)) return undefined;
  const groups = [...head, ...Array<string>(missing).fill('0'), ...rest];
  if (!groups.every((group) => /^[\da-f]{1,4}$/i.test(group))) return undefined;
  return BigInt(`0x${groups.map((group) => group.padStart(4, '0')).join('')}`) + (tail ?? 0n);
}

/** Returns whether an IPv6 address wraps an IPv4 one, as ::ffff:192.0.2.1 does in the logs of a dual-stack server. */
const isMapped = (bits: bigint): boolean => bits >> 32n === 0xffffn;

export function parseAddress(text: string, takesIntegers = false): bigint | undefined {
  if (takesIntegers && /^(?:0|[1-9]\d*)$/.test(text)) return Number(text) < 2 ** 32 ? BigInt(text) : undefined;
  if (!text.includes(':')) return parseIpv4(text);
  const bits = parseIpv6(text);
  if (bits === undefined) return undefined;
  return isMapped(bits) ? BigInt.asUintN(32, bits) : IPV6 + bits;
}

/** Returns the first and the last address of a CIDR block. An address alone is a block of one. */
export function parseBlock(text: string): [first: bigint, last: bigint] | undefined {
  const [, written = '', length] = /^([^/]+)(?:\/(\d{1,3}))?$/.exec(text) ?? [];
  const width = written.includes(':') ? 128 : 32;
  const bits = width === 128 ? parseIpv6(written) : parseIpv4(written);
  const free = width - Number(length ?? width);
  if (bits === undefined || free < 0) return undefined;
  const mask = (1n << BigInt(free)) - 1n;
  let first = bits & ~mask;
  if (width === 128) first = isMapped(first) && free <= 32 ? BigInt.asUintN(32, first) : IPV6 + first;
  return [first, first + mask];
}
