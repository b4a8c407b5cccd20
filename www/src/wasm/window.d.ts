// The module that web/window_module.cpp builds.
import type { Options } from "./options.js";

export type Pairs<Value = string> = [string, Value][];

/** Of the run that the views show. */
export interface State {
    /** Names it among those that are compared. */
    run: number;
    /** Counts the times that it has been started. */
    generation: number;
    awaitsLesson: boolean;
    replacements: number;
    loaded: boolean;
    /** The panels show the cycle that the cursor is on. */
    settled: boolean;
    playing: boolean;
    ended: boolean;
    cycle: number;
    error: string;
    sourceName: string;
    /** Changes when the source is replaced by anything but `edit`. */
    sourceVersion: number;
    /** Changes when the editor should scroll to the selected line. */
    lineVersion: number;
    /** False for the text of an example, a lesson or a capture, until it is edited. */
    sourceIsOwn: boolean;
    input: string;
    /** The reader's answer to the open lesson, or -1. */
    prediction: number;
    gpuIsChosen: boolean;
    isFirstScreen: boolean;
    /** The open lesson's name would bring back these very runs. */
    isLesson: boolean;
    /** A lesson or an exercise is open, whatever has become of its runs. */
    hasLesson: boolean;
    /** An exercise is open, whose source is kept apart from any project. */
    isHomework: boolean;
    listsExercises: boolean;
    showsLessons: boolean;
    /** The name of the open sweep's file, or nothing. */
    sweep: string;
    dark: boolean;
    buildSeconds: number;
}

export interface Marks {
    heat: [line: number, strength: number, label: string, details: string][];
    problems: [line: number, column: number, level: 0 | 1 | 2, message: string][];
    findings: [line: number, words: string][];
    breakpoints: number[];
    running: number;
    selected: number;
}

export interface Figures {
    /** Of the launch under the cursor, once its figures are known. */
    title: string;
    rows: [label: string, value: string, meaning: string][];
    printed: string;
    /** The compiler's and the runtime's warnings and notes. */
    remarks: string;
}

export interface Host {
    embedded: boolean;
    /** An empty request closes the channel. */
    send(channel: number, request: Uint8Array<ArrayBuffer>): void;
    pickFiles(): void;
    save(name: string, bytes: Uint8Array<ArrayBuffer>): void;
    savePicture(): void;
    hasOneLesson: boolean;
    pickCourse(): void;
    openLink(url: string): void;
    /** The opacities of a cell of that height, row by row. */
    drawGlyph(code: number, height: number, isBold: boolean): Uint8Array;
}

export interface Page {
    /** Why nothing can be drawn, or nothing. */
    problem(): string;
    /** Returns whether anything was laid out. */
    frame(): boolean;
    invalidate(): void;
    setContextLost(lost: boolean): void;
    setDark(dark: boolean): void;
    setReducedMotion(reduced: boolean): void;
    activate(name: string, value: string): void;
    reveal(name: string): void;
    /** Keeps this many pixels free at each end of the first row. */
    reserve(left: number, right: number): void;
    /** Returns whether a field on the canvas took it. */
    type(text: string): boolean;
    say(message: string): void;
    receive(channel: number, reply: Uint8Array): void;
    fail(channel: number, message: string): void;
    edit(text: string): void;
    runSource(): void;
    step(cycles: number): void;
    seek(cycle: number): void;
    pause(): void;
    show(view: string): void;
    /** Otherwise a new run goes to the first thing worth seeing. */
    holdCursor(): void;
    showLessons(shows: boolean): void;
    showFirstScreen(): void;
    openLesson(name: string, prediction: number): void;
    /** A name on each line. */
    lessonsDone(): string;
    addLessonsDone(names: string): void;
    /** The names are from the course's folder. */
    openCourse(files: Pairs<Uint8Array>): void;
    restoreHomework(json: string): void;
    /** The work that has changed since the last call, as JSON, by its exercise. */
    takeHomework(): Pairs;
    /** Each answer and grade since the last call, as JSON. */
    takeResults(): string[];
    reloadFonts(): void;
    /** Of the runs, with their sources. It is stored with a project, and never shared. */
    history(): string;
    restoreHistory(json: string): void;
    /** Leaves one run with its files, and the default choices. Load next. */
    reset(): void;
    toggleBreakpoint(line: number): void;
    selectLine(line: number): void;
    load(input: string, gpu: string, scheduler: string, set: Pairs, files: Pairs<Uint8Array>): void;
    /** With the files that are named for each run. */
    save(names: string[][]): string;
    /** `files` are more for each run. Returns why not, or nothing. */
    restore(json: string, files: Pairs<Uint8Array>[]): string;
    /** The user's own, for each run. */
    files(): [name: string, digest: string, size: number, wasRead: boolean][][];
    contents(run: number, name: string): Uint8Array<ArrayBuffer>;
    /** Adds to the chosen run. Returns what the user should be told. */
    open(files: Pairs<Uint8Array>): string;
    /** Returns why not, or nothing. */
    renameFile(run: number, from: string, to: string): string;
    removeFile(run: number, name: string): void;
    removeUnusedFiles(): void;
    // gui/model/project.h describes these five.
    showFile(run: number, name: string): boolean;
    hasOwnProgram(): boolean;
    runsOwnCode(): boolean;
    isAnotherProgram(files: Pairs<Uint8Array>): boolean;
    clearProject(): void;
    /** Starts each run again that has been edited since it began. */
    runEdits(): void;
    allFinished(): boolean;
    state(): State;
    source(): string;
    result(): string;
    marks(): Marks;
    figures(): Figures;
}

export default function instantiate(options: Options & { canvas: HTMLCanvasElement }): Promise<{
    Page: new (host: Host) => Page;
    widgetReport(): string;
    /** Of its first kernel. Empty if the text is no program. */
    programName(source: string): string;
    textFaults(): string[];
    digest(bytes: Uint8Array): string;
}>;
