// On a phone the sidebar is a sheet that rests at the foot of the screen and slides up over the map.

import { byId } from "./dom.js";

const SWIPE = 24;
const MAP_SHARE = 0.5;

export class Sheet {
  constructor(map) {
    Object.assign(this, { map, grip: byId("grip"), node: document.querySelector(".sidebar") });
    if (!map) return;
    const head = this.grip.closest(".status");
    this.grip.onclick = () => this.raise(!this.isUp);
    head.addEventListener("touchstart", ({ touches }) => (this.from = touches[0].clientY), { passive: true });
    head.addEventListener("touchmove", ({ touches }) => {
      const risen = this.from - touches[0].clientY;
      if (Math.abs(risen) > SWIPE) this.raise(risen > 0);
    }, { passive: true });
    byId("order-text")?.addEventListener("focus", () => this.raise(true));
    map.sheet = this;
    this.raise(false);
  }

  get isUp() {
    return this.node.dataset.sheet === "up";
  }

  /** How many pixels of the map's foot lie under the sheet. */
  get overlap() {
    const [sheet, map] = [this.node, this.map.node].map((node) => node.getBoundingClientRect());
    return sheet.left < map.right - 1 ? Math.max(map.bottom - sheet.top, 0) : 0;
  }

  /** The most that the resting sheet covers while there is something to tap. */
  get mayCover() {
    return this.overlap && this.map.node.clientHeight - innerHeight * MAP_SHARE;
  }

  /** What the camera must allow for. A raised sheet comes down before the map is used. */
  get covers() {
    return this.isUp ? this.mayCover : this.overlap;
  }

  raise(up) {
    if (!this.map) return;
    this.node.dataset.sheet = up ? "up" : "down";
    this.grip.setAttribute("aria-expanded", String(up));
  }
}
