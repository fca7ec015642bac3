const CODES = { red: 31, yellow: 33 };

/** For text that goes to stderr. */
export function paint(colour: keyof typeof CODES, text: string): string {
  const wanted = process.stderr.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
  return wanted ? `\x1b[${CODES[colour]}m${text}\x1b[39m` : text;
}
