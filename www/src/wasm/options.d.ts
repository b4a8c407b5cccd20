// What Emscripten's loader takes.

export interface Options {
    locateFile(name: string): string;
    instantiateWasm(
        imports: WebAssembly.Imports,
        done: (instance: WebAssembly.Instance) => void,
    ): void;
}
