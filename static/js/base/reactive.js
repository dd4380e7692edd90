// Where signals meet lit-html.

import { computed, effect, signal } from "@preact/signals-core";
import { noChange } from "lit-html";
import { AsyncDirective, directive } from "lit-html/async-directive.js";
import { read, write } from "./storage.js";

/** @import { ElementPart } from "lit-html" */

/** Keeps something running for as long as its place is on the page. */
class Running extends AsyncDirective {
  /** @type {(() => () => void) | undefined} */
  start;
  /** @type {(() => void) | undefined} */
  stop;
  /** @type {unknown} */
  source;

  /**
   * @param {unknown} source
   * @param {() => () => void} start
   */
  run(source, start) {
    this.stop?.();
    [this.source, this.start] = [source, start];
    this.stop = start();
  }
  /**
   * @param {never} _source
   * @returns {unknown}
   */
  render(_source) {
    return noChange;
  }
  /** @override */
  disconnected() {
    this.stop?.();
  }
  /** @override */
  reconnected() {
    this.stop = this.start?.();
  }
}

/** A part of the page that draws itself again when a signal that it read changes. */
export const island = directive(
  class extends Running {
    /**
     * @override
     * @param {() => unknown} view
     */
    render(view) {
      if (view === this.source) return noChange;
      const content = computed(view);
      let drawn = content.peek();
      this.run(view, () =>
        effect(() => {
          if (content.value !== drawn) this.setValue(drawn = content.value);
        }));
      return drawn;
    }
  },
);

/** Calls a function with its element once that is on the page. The function returns how to stop. */
export const mounted = directive(
  class extends Running {
    /**
     * @override
     * @param {(element: any) => () => void} _begin
     */
    render(_begin) {
      return noChange;
    }
    /**
     * @override
     * @param {ElementPart} part
     * @param {[(element: any) => () => void]} values
     */
    update(part, [begin]) {
      if (begin === this.source) return noChange;
      this.run(begin, () => {
        const started = Promise.resolve().then(() => begin(part.element));
        return () => started.then((stop) => stop());
      });
      return noChange;
    }
  },
);

/**
 * An element's size, in the pixels of a 1280×720 screen. `zoom` is how much larger this screen draws them.
 * Give `track` to `mounted`.
 */
export function measured() {
  const size = signal({ width: 0, height: 0, zoom: 1 });
  /** @param {HTMLElement} element */
  function track(element) {
    function measure() {
      const [outer, style] = [element.getBoundingClientRect(), getComputedStyle(element)];
      const zoom = parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
      const [left, right, top, bottom] = [
        style.paddingLeft,
        style.paddingRight,
        style.paddingTop,
        style.paddingBottom,
      ].map(parseFloat);
      // Without its borders and its scroll bars.
      const width = (outer.width - element.offsetWidth + element.clientWidth - left - right) / zoom;
      const height = (outer.height - element.offsetHeight + element.clientHeight - top - bottom) / zoom;
      const now = { width: Math.max(0, width || 0), height: Math.max(0, height || 0), zoom };
      if (JSON.stringify(now) !== JSON.stringify(size.peek())) size.value = now;
    }
    // At once, so that it is drawn with the rest of the page.
    measure();
    // Drawing may resize other observed elements, which must wait for the next round.
    const observer = new ResizeObserver(() => requestAnimationFrame(() => element.isConnected && measure()));
    observer.observe(element);
    return () => observer.disconnect();
  }
  return { size, track };
}

/**
 * Keeps a class on the root element for as long as something holds.
 * @param {string} name
 * @param {() => unknown} holds
 */
export const markPage = (name, holds) =>
  effect(() => void document.documentElement.classList.toggle(name, Boolean(holds())));

/**
 * A signal that survives a reload.
 * @template T
 * @param {Storage} storage
 * @param {string} name
 * @param {T} initial
 */
export function remembered(storage, name, initial) {
  const stored = read(storage, name);
  const state = signal(/** @type {T} */ (stored === undefined ? initial : stored));
  effect(() => write(storage, name, state.value));
  return state;
}
