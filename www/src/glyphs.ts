// Characters that the window's own fonts lack are drawn by the browser, which fetches style.css's
// fonts only when one of their characters is asked for.

/** Of Roboto, which these stand beside: its size and its baseline, as shares of a line's height. */
const SIZE = 0.87;
const BASELINE = 0.81;

export class Glyphs {
    private context: OffscreenCanvasRenderingContext2D | null = null;
    private isLoading = false;

    constructor(private readonly onMoreFonts: () => void) {}

    /** The opacities of a cell of that height, row by row. */
    draw(code: number, height: number, isBold: boolean): Uint8Array {
        const context = (this.context ??= new OffscreenCanvas(256, 128).getContext("2d", {
            willReadFrequently: true,
        }));
        if (!context) {
            return new Uint8Array();
        }
        const character = String.fromCodePoint(code);
        const font = `${isBold ? "600" : "400"} ${String(SIZE * height)}px "Warpscope CJK", sans-serif`;
        this.fetchFont(font, character);
        context.font = font;
        const width = Math.round(context.measureText(character).width);
        if (width === 0) {
            return new Uint8Array();
        }
        context.clearRect(0, 0, 256, 128);
        context.fillText(character, 0, Math.round(BASELINE * height));
        const { data } = context.getImageData(0, 0, width, height);
        return Uint8Array.from({ length: width * height }, (_, index) => data[4 * index + 3] ?? 0);
    }

    /** If it cannot be had, the system's fonts have drawn the character already. */
    private fetchFont(font: string, character: string): void {
        if (!this.isLoading && !document.fonts.check(font, character)) {
            this.isLoading = true;
            document.fonts.load(font, character).then(
                () => {
                    this.isLoading = false;
                    this.onMoreFonts();
                },
                () => undefined,
            );
        }
    }
}
