// The map being edited: its hexes and hexsides, what has changed, and how to take that back.

const same = (one, another) => JSON.stringify(one) === JSON.stringify(another);
const sideOf = (one, another) => [one, another].sort().join(" ");
const cellOf = (x, y) => `${Math.round(x)} ${Math.round(y)}`;

export class Sheet {
  constructor(map) {
    Object.assign(this, map);
    this.strokes = [];
    /** Over a fitted scan, painting a hex confirms its terrain, even if that stays the same. */
    this.isOnScan = false;
    this.saved = structuredClone({ hexes: this.hexes, hexsides: this.hexsides });
    this.cells = new Map();
    for (const [name, [x, y]] of Object.entries(this.centres)) {
      this.cells.set(cellOf(x, y), [...(this.cells.get(cellOf(x, y)) ?? []), name]);
    }
  }

  /** The hex under a point and the side of it that is nearest, or null off the map. Centres are 1 apart. */
  locate({ x, y }) {
    const steps = [-1, 0, 1];
    const distance = (name) => Math.hypot(this.centres[name][0] - x, this.centres[name][1] - y);
    const [hex, next] = steps
      .flatMap((dx) => steps.flatMap((dy) => this.cells.get(cellOf(x + dx, y + dy)) ?? []))
      .sort((one, another) => distance(one) - distance(another));
    if (!hex || distance(hex) > 0.58) return null;
    const margin = next ? distance(next) - distance(hex) : Infinity;
    return { hex, side: this.between(hex, next), margin };
  }

  between(one, another) {
    const [from, to] = [this.centres[one], this.centres[another]];
    return from && to && Math.abs(Math.hypot(from[0] - to[0], from[1] - to[1]) - 1) < 0.01 ? sideOf(one, another) : null;
  }

  has(brush, target) {
    if (brush.kind === "terrain") return false;
    return (brush.kind === "hexside" ? (this.hexsides[target] ?? []) : this.hexes[target].features).includes(brush.key);
  }

  beginStroke() {
    if (this.strokes.at(-1)?.length !== 0) this.strokes.push([]);
  }

  paint(brush, target, erasing) {
    const toggled = (features) => [...features.filter((key) => key !== brush.key), ...(erasing ? [] : [brush.key])];
    if (brush.kind === "terrain") this.change(target, { terrain: brush.key, checked: this.isOnScan || this.hexes[target].checked });
    else if (this.has(brush, target) !== erasing) return;
    else if (brush.kind === "feature") this.change(target, { features: toggled(this.hexes[target].features) });
    else this.set("hexsides", target, toggled(this.hexsides[target] ?? []).sort());
  }

  change(hex, values) {
    this.set("hexes", hex, { ...this.hexes[hex], ...values });
  }

  set(table, key, value) {
    if (same(this[table][key], value)) return;
    this.strokes.at(-1).push([table, key, this[table][key] ?? []]);
    this[table][key] = value;
  }

  undo() {
    if (this.strokes.at(-1)?.length === 0) this.strokes.pop();
    for (const [table, key, value] of (this.strokes.pop() ?? []).reverse()) this[table][key] = value;
  }

  /** Only what differs is sent, so that it can be laid over whatever else has changed in the pack. */
  changes() {
    const changes = { hexes: {}, hexsides: {}, seen: {} };
    for (const [name, now] of Object.entries(this.hexes)) {
      const was = this.saved.hexes[name];
      if (same(now, was)) continue;
      const differs = (field) => !same(now[field], was[field]) || (field === "terrain" && now.checked !== was.checked);
      changes.hexes[name] = Object.fromEntries(["terrain", "features", "name"].filter(differs).map((field) => [field, now[field]]));
      if (differs("terrain")) changes.hexes[name].checked = now.checked;
      if (differs("features")) changes.seen[name] = was.features;
    }
    for (const [side, now] of Object.entries(this.hexsides)) {
      const was = this.saved.hexsides[side] ?? [];
      if (!same(now, was)) [changes.hexsides[side], changes.seen[side]] = [now, was];
    }
    return changes;
  }

  countChanges() {
    const { hexes, hexsides } = this.changes();
    return Object.keys(hexes).length + Object.keys(hexsides).length;
  }

  /** Returns a function to call with the map as the site has saved it. What is painted meanwhile stays unsaved. */
  beginSaving() {
    const sent = { hexes: { ...this.hexes }, hexsides: { ...this.hexsides } };
    return (map) => {
      for (const table of ["hexes", "hexsides"]) {
        for (const key of Object.keys({ ...this[table], ...map[table] })) {
          const isShown = key.split(" ").every((name) => name in this.centres);
          const saved = map[table][key] ?? (table === "hexes" ? sent.hexes[key] : []);
          if (!isShown) continue;
          if (this[table][key] === sent[table][key]) this[table][key] = saved;
          this.saved[table][key] = saved;
        }
      }
    };
  }
}
