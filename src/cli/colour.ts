import { styleText } from 'node:util';

/** For text that goes to stderr. */
export const paint = (colour: 'red' | 'yellow', text: string): string =>
  styleText(colour, text, { stream: process.stderr });
