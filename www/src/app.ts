// Joins the window, the simulators and the page's own elements, and runs the frames.
import { keepContext, prepareCanvas } from "./canvas.js";
import { Controller } from "./controller.js";
import { openBuiltCourse } from "./course.js";
import { download, element, showNotice } from "./dom.js";
import { Editor } from "./editor.js";
import { Glyphs } from "./glyphs.js";
import { Header } from "./header.js";
import { Homework } from "./homework.js";
import { withStorage } from "./local_storage.js";
import { Mirror, type Widget } from "./mirror.js";
import { optionsFor } from "./modules.js";
import { savePicture } from "./picture.js";
import { ProjectStore } from "./projects/store.js";
import { announce } from "./remote.js";
import { Session } from "./session.js";
import { Simulators } from "./simulator.js";
import type { LoadOptions, Outcome } from "./types.js";
import instantiate, { type Page } from "./wasm/window.js";

/** While the run plays, the elements over the canvas are brought up to date this often. */
const MIRROR_MS = 200;
const THEME_KEY = "warpscope/theme";
const LESSONS_KEY = "warpscope/lessons";
const KEPT_FRAMES = 1000;

const query = new URLSearchParams(location.search);
export const embedded = query.get("embed") === "1";

function followMedia(condition: string, apply: (holds: boolean) => void): void {
    const list = matchMedia(condition);
    apply(list.matches);
    list.onchange = () => {
        apply(list.matches);
    };
}

export class App {
    readonly controller: Controller;
    private readonly page: Page;
    private readonly simulators: Simulators;
    private readonly session: Session;
    private readonly editor: Editor;
    private readonly header: Header;
    private readonly mirror: Mirror;
    private readonly homework: Homework;
    private mirroredAt = 0;
    private stale = false;
    private dark = true;
    private lessonsDone = "";
    private framesToPicture = 0;
    private frameMilliseconds: number[] = [];

    static async start(window: WebAssembly.Module, simulator: WebAssembly.Module): Promise<App> {
        const canvas = prepareCanvas(embedded);
        const memories: WebAssembly.Memory[] = [];
        const options = optionsFor(window, (memory) => memories.push(memory));
        const app = new App(await instantiate({ ...options, canvas }), simulator, canvas, memories);
        await app.session.open();
        return app;
    }

    private constructor(
        private readonly module: Awaited<ReturnType<typeof instantiate>>,
        simulator: WebAssembly.Module,
        private readonly canvas: HTMLCanvasElement,
        private readonly memories: WebAssembly.Memory[],
    ) {
        this.simulators = new Simulators(
            simulator,
            (channel, reply) => {
                this.page.receive(channel, reply);
                this.update();
            },
            (channel, message) => {
                this.page.fail(channel, message);
                this.update();
            },
        );
        const glyphs = new Glyphs(() => {
            this.page.reloadFonts();
        });
        const { title } = document; // SDL gives the page its window's, over a course's.
        this.page = new module.Page({
            embedded,
            send: this.simulators.send.bind(this.simulators),
            pickFiles: () => {
                element("files", HTMLInputElement).click();
            },
            save: (name, bytes) => {
                download(name, new Blob([bytes]));
            },
            savePicture: () => (this.framesToPicture = 3),
            hasOneLesson: embedded && (query.has("lesson") || query.has("exercise")),
            pickCourse: () => {
                element("course-folder", HTMLInputElement).click();
            },
            openLink: (url) => void open(url, "_blank", "noopener"),
            drawGlyph: glyphs.draw.bind(glyphs),
        });
        document.title = title;
        this.homework = new Homework(this.page);
        this.controller = new Controller(this.page);
        this.session = new Session(
            this.page,
            this.controller,
            embedded ? undefined : new ProjectStore(module.digest.bind(module)),
            this.update.bind(this),
            openBuiltCourse(this.page),
        );
        this.editor = new Editor(this.page, (text) => {
            this.session.edit(text);
            this.homework.store();
        });
        this.header = new Header(this.page, this.session);
        this.mirror = new Mirror(this.page, this.editor.pane);

        this.leaveFieldsWithTheKeyboard();
        this.acceptPaste();
        this.keepLessonsDone();

        const problem = this.page.problem();
        showNotice(
            problem &&
                "Warpscope needs WebGL 2 to draw its views. Without it, here are its controls and figures.",
        );
        document.body.classList.toggle("plain", problem !== "");
        if (!problem) {
            keepContext(canvas, this.page, embedded);
        }
        followMedia("(prefers-reduced-motion: reduce)", this.page.setReducedMotion.bind(this.page));
        followMedia("(prefers-color-scheme: dark)", (prefersDark) => {
            const chosen =
                query.get("theme") ?? withStorage((storage) => storage.getItem(THEME_KEY));
            this.page.setDark((this.dark = chosen ? chosen === "dark" : prefersDark));
        });
        this.animate();
    }

    async load(options: LoadOptions = {}): Promise<void> {
        this.session.load(options);
        if (!options.skip) {
            this.page.holdCursor();
        }
        await this.controller.settled();
    }

    visibleWidgets(): Record<string, Widget> {
        return Object.fromEntries(
            this.widgets()
                .filter(({ visible }) => visible)
                .map((widget) => [widget.name, widget]),
        );
    }

    textFaults(): string[] {
        return this.module.textFaults();
    }

    measure(): { frameMilliseconds: number[]; memoryBytes: number } {
        const own = this.memories.reduce((sum, { buffer }) => sum + buffer.byteLength, 0);
        return {
            frameMilliseconds: this.frameMilliseconds.splice(0),
            memoryBytes: own + this.simulators.memoryBytes,
        };
    }

    /** A field on the canvas sees neither Tab nor a click elsewhere in the page. */
    private leaveFieldsWithTheKeyboard(): void {
        this.canvas.addEventListener("blur", () => {
            this.page.activate("leave_field", "");
        });
        const tabOnFromField = (event: KeyboardEvent): void => {
            if (event.key === "Tab" && event.target === this.canvas) {
                this.mirror.enterActiveField(this.widgets());
            }
        };
        addEventListener("keydown", tabOnFromField, { capture: true });
    }

    /** Into a field on the canvas, or else as a program. The page's own fields take their own. */
    private acceptPaste(): void {
        document.addEventListener("paste", ({ clipboardData }) => {
            const text = clipboardData?.getData("text") ?? "";
            if (
                document.activeElement?.closest("input, textarea, #editor") ??
                this.page.type(text)
            ) {
                return;
            }
            const name = this.module.programName(text);
            if (name !== "" && !embedded) {
                this.session.pasteProgram(name, text);
            }
        });
    }

    /** Other tabs add to the same list. */
    private keepLessonsDone(): void {
        withStorage((storage) => {
            const stored = storage.getItem(LESSONS_KEY) ?? "";
            this.page.addLessonsDone(stored);
            if (this.page.lessonsDone() !== stored) {
                storage.setItem(LESSONS_KEY, this.page.lessonsDone());
            }
        });
        this.lessonsDone = this.page.lessonsDone();
    }

    private widgets(): Widget[] {
        return JSON.parse(this.module.widgetReport()) as Widget[];
    }

    private update(): void {
        this.controller.update();
        this.editor.update();
        this.header.update();
        this.homework.store();
        for (const result of this.page.takeResults()) {
            announce(JSON.parse(result) as Outcome);
        }
    }

    private animate(): void {
        requestAnimationFrame(this.animate.bind(this));
        if (this.page.frame()) {
            this.afterFrame();
        }
        if (
            this.stale &&
            (!this.page.state().playing || performance.now() > this.mirroredAt + MIRROR_MS)
        ) {
            this.stale = false;
            this.mirroredAt = performance.now();
            const widgets = this.widgets();
            this.mirror.update(widgets);
            this.editor.place(widgets);
            this.session.updateAddress();
        }
    }

    private afterFrame(): void {
        const { dark, buildSeconds, isFirstScreen } = this.page.state();
        document.body.classList.toggle("first", isFirstScreen);
        if (this.page.lessonsDone() !== this.lessonsDone) {
            this.keepLessonsDone();
        }
        this.stale = true;
        this.frameMilliseconds.push(1000 * buildSeconds);
        this.frameMilliseconds.splice(0, this.frameMilliseconds.length - KEPT_FRAMES);
        this.update();
        this.session.noteChange();
        document.documentElement.dataset.theme = dark ? "dark" : "light";
        if (dark !== this.dark) {
            this.dark = dark;
            withStorage((storage) => {
                storage.setItem(THEME_KEY, dark ? "dark" : "light");
            });
        }
        // The picture can be read only in the frame that drew it.
        if (this.framesToPicture > 0 && --this.framesToPicture === 0) {
            savePicture(this.canvas, this.editor.pane);
        }
    }
}
