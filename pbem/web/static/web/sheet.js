// On a phone the sidebar is a sheet that rests at the foot of the screen and slides up over the map.

import { byId } from "./dom.js";

const SWIPE = 24;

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
    new ResizeObserver(() => (map.camera.covered = this.overlap)).observe(this.node);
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

  raise(up) {
    if (!this.map) return;
    this.node.dataset.sheet = up ? "up" : "down";
    this.grip.setAttribute("aria-expanded", String(up));
  }

  /** End the map where the resting sheet begins. This is done once, so that nothing moves the map afterwards. */
  rest() {
    if (!this.map || this.isUp || getComputedStyle(this.node).position !== "absolute") return;
    byId("main").style.setProperty("--rest", `${Math.min(this.node.offsetHeight, innerHeight * 0.42)}px`);
    this.map.camera.covered = this.overlap;
  }

  /** Pan just enough to bring a hex out from under the sheet. */
  uncover(hex) {
    const centre = this.map?.board.centres.get(hex);
    if (!centre || !this.overlap) return;
    const { camera } = this.map;
    camera.covered = this.overlap;
    const hidden = centre[1] + 110 - (camera.box[3] - camera.covered / camera.zoom);
    if (hidden > 60) camera.set(camera.x, camera.y + hidden);
  }
}
