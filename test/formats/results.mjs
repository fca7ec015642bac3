import { bytesOf, filesAt, join } from '../support/library.mjs';

/** The bytes that a join of the first two of these files writes. */
export function joinedBytes(files, options) {
  const at = filesAt(files);
  const [left, right] = [...new Set(Object.keys(files).map((path) => path.split('/')[0]))].map(at);
  return bytesOf((output) => join(left, right, { output, ...options }));
}

export const joinedText = async (files, options) => String(await joinedBytes(files, options));

/** Every row of a table, as it is read. */
export const readAs = (name, content, options) =>
  joinedText(
    { [name]: content, 'none.jsonl': '{"none":null}' },
    { leftOn: 1, rightOn: 'none', type: 'anti', ...options },
  );
