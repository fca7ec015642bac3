// TypeScript declares these only together with a browser's globals.
declare namespace WebAssembly {
  class Module {
    constructor(code: Uint8Array);
  }
  class Memory {
    constructor(pages: { initial: number; maximum: number; shared?: true });
    readonly buffer: SharedArrayBuffer;
  }
  class Instance {
    constructor(module: Module, imports: object);
    readonly exports: unknown;
  }
}

/** The build inlines it, as base64. */
declare module '*.wasm' {
  const code: string;
  export default code;
}
