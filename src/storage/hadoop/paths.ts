// Functions that take apart a path as Hadoop spells it. The root of such a path is a scheme and perhaps a host. Unlike
// in a URL, nothing in the rest is percent-encoded.

export const rootOf = (uri: string): string => /^[a-z][a-z\d+.-]*:(\/\/[^/]*)?/i.exec(uri)?.[0] ?? '';

export const pathOf = (uri: string): string =>
  uri
    .slice(rootOf(uri).length)
    .replace(/\/+/g, '/')
    .replace(/(.)\/$/, '$1');

/** Says whether a path can be put into a URI without escapes. Hadoop fails to ship a file whose path needs them. */
export const isPlainPath = (uri: string): boolean => /^[\w./+@=~-]+$/.test(pathOf(uri));
