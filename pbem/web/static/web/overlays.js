// The switches that shade zones of control, supply and range on the map.

import { button, byId, latestOnly, put, shape } from "./dom.js";

export class Overlays {
  constructor(page, map) {
    Object.assign(this, { page, map, on: new Set(), known: [], areas: {}, fetch: latestOnly() });
    byId("show-overlays").onclick = () => {
      this.open = !this.open;
      byId("show-overlays").setAttribute("aria-expanded", String(this.open));
      byId("overlays").hidden = !this.open;
      this.update(this.asked);
    };
  }

  /** They are worked out only while the switches are open, since supply can take a while. */
  async update(asked) {
    this.asked = asked;
    const areas = this.open ? await this.fetch(this.page.urls.overlays, asked) : {};
    if (!areas) return;
    this.areas = areas;
    this.known = [...new Set([...this.known, ...Object.keys(areas)])];
    this.draw();
  }

  draw() {
    const offered = this.known.map((name, index) => [name, index]).filter(([name]) => name in this.areas);
    put(byId("overlays"), offered.map(([name, index]) => this.toggle(name, index)), !offered.length && "Nothing to shade here.");
    this.shade();
  }

  shade() {
    const shown = [...this.on].filter((name) => name in this.areas);
    this.map.overlay(shown.map((name) => [this.known.indexOf(name), this.areas[name]]));
  }

  toggle(name, index) {
    const sample = shape("svg", { viewBox: "0 0 48 48", "aria-hidden": "true" },
      shape("rect", { width: 48, height: 48, fill: `url(#hatch-${index % 4})` }));
    const flip = ({ currentTarget }) => {
      this.on.delete(name) || this.on.add(name);
      currentTarget.setAttribute("aria-pressed", String(this.on.has(name)));
      this.shade();
    };
    return button([sample, name], flip, { "aria-pressed": String(this.on.has(name)) });
  }
}
