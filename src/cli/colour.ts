import { styleText } from 'node:util';

/** Colours text that will go to stderr, if stderr shows colours. */
export const paint = (colour: 'red' | 'yellow', text: string): string =>
  styleText(colour, text, { stream: process.stderr });
