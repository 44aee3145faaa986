// Zooming and panning of the graph.

import type { Point, Size } from "./layout";

const MIN_SCALE = 0.02;
const MAX_SCALE = 2.5;
/** Below this the text is hard to read, so a larger graph opens scrolled rather than shrunk. */
export const READABLE_SCALE = 0.85;
const WHEEL_ZOOM_RATE = 0.002;
const SCROLL_BAR_WIDTH = 16;

/** Zooms and pans a picture in a scrolling element, so that scroll bars and the keyboard work as usual. */
export class Viewport {
  private picture: SVGSVGElement | undefined;
  private size: Size = { width: 0, height: 0 };
  private scale = 1;
  /** Until the user takes over, the picture follows the size of the panel, with this point in view. */
  private home: Point | undefined;

  constructor(private readonly container: HTMLElement) {
    container.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
    container.addEventListener("pointerdown", (event) => this.onPointerDown(event));
    container.addEventListener("pointermove", (event) => {
      if (container.hasPointerCapture(event.pointerId)) container.scrollBy(-event.movementX, -event.movementY);
    });

    new ResizeObserver(() => this.goHome()).observe(container, { box: "border-box" });
  }

  /** Replaces the picture. Keeps the zoom, the scroll position and the focus. */
  show(picture: SVGSVGElement, size: Size): void {
    const { scrollLeft, scrollTop } = this.container;
    const focusedId = document.hasFocus() ? document.activeElement?.getAttribute("data-id") : undefined;

    this.picture = picture;
    this.size = size;
    this.setScale(this.scale);
    this.container.replaceChildren(picture);
    this.container.scrollTo(scrollLeft, scrollTop);

    if (focusedId) {
      const successor = picture.querySelector<SVGElement>(`[data-id="${CSS.escape(focusedId)}"]`);
      successor?.focus({ preventScroll: true });
    }
  }

  /** Whether the user has yet to zoom or pan since `openAt`. */
  get isAtHome(): boolean {
    return this.home !== undefined;
  }

  /** Shows as much as can be read, around `point`. */
  openAt(point: Point): void {
    this.home = point;
    this.goHome();
  }

  /** Scrolls a point of the picture to the middle. */
  centre(point: Point): void {
    const { clientWidth, clientHeight } = this.container;
    this.container.scrollTo(point.x * this.scale - clientWidth / 2, point.y * this.scale - clientHeight / 2);
  }

  /** Zooms so that the whole picture is in view. */
  fit(): void {
    this.home = undefined;
    this.setScale(this.fittingScale());
  }

  /** Zooms by `factor`. What is under `anchor`, by default the middle, stays there. */
  zoom(factor: number, anchor?: Point): void {
    if (!this.picture) return;
    this.home = undefined;

    const frame = this.container.getBoundingClientRect();
    const { x, y } = anchor ?? { x: frame.x + frame.width / 2, y: frame.y + frame.height / 2 };

    const before = this.picture.getBoundingClientRect();
    const oldScale = this.scale;
    this.setScale(oldScale * factor);

    const after = this.picture.getBoundingClientRect();
    const growth = this.scale / oldScale;
    this.container.scrollBy(after.x + (x - before.x) * growth - x, after.y + (y - before.y) * growth - y);
  }

  private goHome(): void {
    if (!this.home) return;

    const fitting = this.fittingScale();
    this.setScale(fitting >= READABLE_SCALE ? fitting : Math.max(READABLE_SCALE, Math.min(1, this.widthScale())));
    this.centre(this.home);
  }

  private widthScale(): number {
    return (this.container.offsetWidth - SCROLL_BAR_WIDTH) / this.size.width;
  }

  private fittingScale(): number {
    return Math.min(1, this.widthScale(), (this.container.offsetHeight - 1) / this.size.height);
  }

  private setScale(scale: number): void {
    this.scale = Math.min(MAX_SCALE, Math.max(MIN_SCALE, scale || 1));
    this.picture?.setAttribute("width", String(this.size.width * this.scale));
    this.picture?.setAttribute("height", String(this.size.height * this.scale));
  }

  private onWheel(event: WheelEvent): void {
    this.home = undefined;
    if (!event.ctrlKey && !event.metaKey) return;

    event.preventDefault();
    this.zoom(Math.exp(-event.deltaY * WHEEL_ZOOM_RATE), event);
  }

  private onPointerDown(event: PointerEvent): void {
    this.home = undefined;
    const isOnBackground = event.target instanceof SVGElement && !event.target.closest("[role=button]");
    if (event.button === 0 && isOnBackground) this.container.setPointerCapture(event.pointerId);
  }
}
