// A map's hexes: where each is, and what is printed in it.

const CELL = 200;

export class Board {
  constructor(data) {
    Object.assign(this, data);
    this.centres = new Map();
    this.grounds = new Map();
    this.cells = new Map();
    for (const [name, x, y, ground] of data.hexes) {
      this.centres.set(name, [x, y]);
      this.grounds.set(name, data.descriptions[ground]);
      const key = cellOf(x, y);
      this.cells.has(key) ? this.cells.get(key).push(name) : this.cells.set(key, [name]);
    }
    this.outline = data.corners.map(([x, y], index) => {
      const [fromX, fromY] = index ? data.corners[index - 1] : [0, 0];
      return `${index ? "l" : "m"}${(x - fromX).toFixed(1)} ${(y - fromY).toFixed(1)}`;
    }).join("");
  }

  hexAt([x, y]) {
    let [nearest, least] = [null, 58];
    for (const dx of [-60, 60]) {
      for (const dy of [-60, 60]) {
        for (const name of this.cells.get(cellOf(x + dx, y + dy)) ?? []) {
          const [hexX, hexY] = this.centres.get(name);
          const distance = Math.hypot(hexX - x, hexY - y);
          if (distance < least) [nearest, least] = [name, distance];
        }
      }
    }
    return nearest;
  }

  /** The next hex up, down, left or right. Where the grid has none straight on, it zigzags. */
  step(name, dx, dy) {
    const [x, y] = this.centres.get(name);
    const lean = Math.round(dx ? y / 50 : x / 50) % 2 ? -20 : 20;
    const towards = (aside) => this.hexAt([x + dx * 92 + (dx ? 0 : aside), y + dy * 92 + (dy ? 0 : aside)]);
    return towards(lean) ?? towards(-lean) ?? name;
  }

  distance(one, another) {
    const [from, to] = [this.centres.get(one), this.centres.get(another)];
    return from && to ? Math.hypot(from[0] - to[0], from[1] - to[1]) : Number.MAX_SAFE_INTEGER;
  }

  /** A path that covers these hexes. */
  path(names) {
    const known = names.filter((name) => this.centres.has(name));
    return known.map((name) => `M${this.centres.get(name).join(" ")}${this.outline}z`).join("");
  }

  around(names, margin) {
    const points = names.map((name) => this.centres.get(name)).filter(Boolean);
    if (!points.length) return this.bounds;
    const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
    return [Math.min(...xs) - margin, Math.min(...ys) - margin, Math.max(...xs) + margin, Math.max(...ys) + margin];
  }

  title(name) {
    return this.places[name] ? `${name} ${this.places[name]}` : name;
  }

  describe(name) {
    return [this.title(name), this.grounds.get(name)].filter(Boolean).join(" · ");
  }
}

const cellOf = (x, y) => `${Math.floor(x / CELL)} ${Math.floor(y / CELL)}`;
