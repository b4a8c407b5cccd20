// The module that web/window_module.cpp builds.

export type Pairs<Value = string> = [string, Value][];

export interface State {
    /** Counts the runs started. */
    generation: number;
    loaded: boolean;
    /** The panels show the cycle that the cursor is on. */
    settled: boolean;
    ended: boolean;
    cycle: number;
    error: string;
    /** Of the launch under the cursor, once its figures are known. */
    title: string;
    printed: string;
    /** The compiler's and the runtime's warnings and notes. */
    remarks: string;
    /** Changes when the source is replaced by anything but `edit`. */
    sourceVersion: number;
}

export interface Page {
    /** Returns why the window cannot be shown, or nothing. */
    show(): string;
    /** Returns whether anything was drawn. */
    frame(): boolean;
    receive(reply: Uint8Array): void;
    fail(message: string): void;
    open(files: Pairs<Uint8Array>): void;
    edit(text: string): void;
    runSource(): void;
    source(): { name: string; text: string };
    step(cycles: number): void;
    seek(cycle: number): void;
    load(input: string, gpu: string, scheduler: string, set: Pairs, files: Pairs<Uint8Array>): void;
    state(): State;
    figures(): Pairs;
    result(): string;
}

export default function instantiate(options: { canvas: HTMLCanvasElement }): Promise<{
    Page: new (send: (request: Uint8Array<ArrayBuffer>) => void) => Page;
    widgetReport(): string;
}>;
