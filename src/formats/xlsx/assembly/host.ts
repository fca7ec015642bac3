// The TypeScript functions that the WebAssembly calls for rare cells. `Host` in ../wasm.ts describes them.

export declare function respellValue(type: i32, style: i32, start: i32, end: i32, summary: i32): i32;
export declare function loadString(index: i32, to: i32): i32;
export declare function writeCell(column: i32, start: i32, end: i32, to: i32): i32;
