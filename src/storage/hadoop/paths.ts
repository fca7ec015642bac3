// A path as Hadoop spells it: a scheme, perhaps a host, and the rest, in which nothing is escaped.

export const rootOf = (uri: string): string => /^[a-z][a-z\d+.-]*:(\/\/[^/]*)?/i.exec(uri)?.[0] ?? '';

export const pathOf = (uri: string): string =>
  uri
    .slice(rootOf(uri).length)
    .replace(/\/+/g, '/')
    .replace(/(.)\/$/, '$1');

/** Hadoop fails to ship a file whose path a URI would have to escape. */
export const isPlainPath = (uri: string): boolean => /^[\w./+@=~-]+$/.test(pathOf(uri));
