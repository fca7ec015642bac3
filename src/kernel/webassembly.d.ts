// TypeScript declares WebAssembly's types only together with a browser's globals, so the few in use are declared here.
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

/** The build replaces an import of a .wasm file with the file's bytes, as base64. */
declare module '*.wasm' {
  const code: string;
  export default code;
}
