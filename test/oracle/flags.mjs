import { quote } from 'shlex';

/** The library's options as a command line has them. */
export const flagsOf = (options) =>
  Object.entries(options)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => {
      const flag = `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
      return value === true ? flag : `${flag} ${quote(String(value))}`;
    })
    .join(' ');
