// These are the functions that the WebAssembly imports from the TypeScript code.

/** Throws an error for a page that cannot be read. `reason` is one of the codes in ../codes.ts. */
export declare function fail(reason: i32): void;

/** Writes the text of a value that the WebAssembly cannot spell by itself, and returns the text's length. */
export declare function formatRare(value: i32, length: i32, to: i32): i32;

/** Writes the stored value of a text that the WebAssembly cannot parse, or throws if the text does not fit its type. */
export declare function parseRare(text: i32, length: i32, to: i32): void;
