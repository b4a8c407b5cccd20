// The types of the script interface, which the npm package publishes.

export interface LoadOptions {
    example?: string;
    /** The name of a workload file among `files`. */
    workload?: string;
    files?: Record<string, string | Uint8Array>;
    /** CUDA C. A workload can name it as "source.cu". */
    source?: string;
    gpu?: string;
    scheduler?: string;
    set?: Record<string, string | number | boolean> | string[] | string;
    /** In the window: start where the view first has something to show, and not at cycle 0. */
    skip?: boolean;
}

export interface Finding {
    rule: string;
    message: string;
    file: string;
    line: number;
    /** What removing the cause would gain. 1 for a limit or a symptom. */
    speedup: number;
    measured: boolean;
    kernel?: string;
    lesson?: string;
}

/** One launch. The manual's page on metrics has its other fields. */
export interface Launch {
    kernel: string;
    grid: [number, number, number];
    block: [number, number, number];
    start_cycle: number;
    cycles: number;
    warp_instructions: number;
    thread_instructions: number;
    ipc: number;
    simt_efficiency: number;
    stalls: Record<string, number>;
    findings: Finding[];
    [field: string]: unknown;
}

/** What `warpscope run --json` prints. */
export interface Result {
    format: 1;
    gpu: string;
    scheduler: string;
    stdout: string;
    exit_status?: number;
    /** In sampled mode: whether any launch's time is an estimate. */
    estimated?: boolean;
    cycles: number;
    findings: Finding[];
    warp_instructions: number;
    thread_instructions: number;
    launches: Launch[];
    [field: string]: unknown;
}

/** The `detail` of an "outcome" event: a reader's answer, or the grade of a run. */
export type Outcome =
    | {
          kind: "lesson";
          name: string;
          /** From 0. Null if the reader asked for the answer, or the lesson asks nothing. */
          choice: number | null;
          passed: boolean;
      }
    | {
          kind: "exercise";
          name: string;
          source: string;
          passed: boolean;
          /** Every test has passed, if not every budget. */
          right: boolean;
          score: number;
          max_score: number;
          cycles: number | null;
          tests: { name: string; kind: "test" | "budget"; passed: boolean; message: string }[];
      };

/** The <warp-scope> element. */
export interface WarpScopeElement extends HTMLElement {
    readonly ready: Promise<void>;
    load(options?: LoadOptions): Promise<unknown>;
    run(): Promise<Result>;
    step(cycles?: number): Promise<number>;
    seek(cycle: number): Promise<number>;
    result(): Promise<Result>;
}

declare global {
    interface HTMLElementTagNameMap {
        "warp-scope": WarpScopeElement;
    }
}
