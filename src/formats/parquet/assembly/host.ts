// What the module asks of the TypeScript around it.

/** Throws. */
export declare function fail(reason: i32): void;

/** Writes the text of a value that has no short way to it, and returns its length. */
export declare function formatRare(value: i32, length: i32, to: i32): i32;

/** Writes the value of a text that has no short way to it, or throws if it has none. */
export declare function parseRare(text: i32, length: i32, to: i32): void;
