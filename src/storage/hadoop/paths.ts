// Takes apart a path as Hadoop spells it. Its root is a scheme and perhaps a host, and nothing in the rest is escaped.

export const rootOf = (uri: string): string => /^[a-z][a-z\d+.-]*:(\/\/[^/]*)?/i.exec(uri)?.[0] ?? '';

export const pathOf = (uri: string): string =>
  uri
    .slice(rootOf(uri).length)
    .replace(/\/+/g, '/')
    .replace(/(.)\/$/, '$1');

/** Whether a path needs no escapes in a URI. Hadoop fails to ship a file whose path does. */
export const isPlainPath = (uri: string): boolean => /^[\w./+@=~-]+$/.test(pathOf(uri));
