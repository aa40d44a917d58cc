// The map on a page: tiles of terrain, with counters, arrows and highlights over them. It knows no game.

import { Board } from "./board.js";
import { Camera } from "./camera.js";
import { byId, drawn, put, request, say, shape } from "./dom.js";
import { Loader } from "./loader.js";

const LAYERS = ["backdrop", "tiles", "overlays", "reach", "pointers", "under", "stacks", "over", "cursor", "chosen", "labels"];
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const COUNTERS_FROM = 0.27;
const MOST_ALIKE = 12;
const READABLE = innerWidth > 760 ? 0.85 : 0.66;
const [COMFORTABLE, SMALLEST] = [0.52, 0.34];
const MARGIN = 62;

/** The page's map, or null if its game has none. */
export async function openMap() {
  const node = byId("map");
  return node && new GameMap(node, new Board(await request(node.dataset.board)));
}

class GameMap {
  constructor(node, board) {
    Object.assign(this, { node, board, stacks: {}, marked: new Set(), looks: new Map(), labels: new Map(), kept: new Map(), loader: new Loader(), onTap() {}, sheet: null });
    this.svg = node.querySelector("svg.sheet");
    this.layers = Object.fromEntries(LAYERS.map((name) => [name, shape("g", { class: name })]));
    this.svg.append(...Object.values(this.layers));
    this.camera = new Camera(node, board.bounds, {
      onMove: () => this.repaint(),
      onTap: (point) => this.onTap(board.hexAt(point)),
      onHover: (point) => this.point(board.hexAt(point)),
    });
    this.camera.clear = () => this.clearance();
    node.addEventListener("keydown", (event) => this.key(event));
    byId("zoom-in").onclick = () => this.camera.zoomBy(1.5);
    byId("zoom-out").onclick = () => this.camera.zoomBy(1 / 1.5);
    byId("zoom-all").onclick = () => this.camera.fit(board.bounds);
    if (board.scan) {
      const { url, width, height, matrix } = board.scan;
      put(this.layers.backdrop, shape("image", { href: url, width, height, transform: `matrix(${matrix})` }));
    }
  }

  /** How many pixels the buttons and the sheet take at each edge. */
  clearance(bottom = this.sheet?.covers ?? 0) {
    const [frame, zoom] = [this.node, byId("zoom-in").parentNode].map((node) => node.getBoundingClientRect());
    const inColumn = zoom.height > zoom.width;
    return { top: byId("zoom-in").getBoundingClientRect().bottom - frame.top, right: inColumn ? frame.right - zoom.left : 0, bottom };
  }

  /** Show a position as the server drew it. */
  show({ stacks, under, over, marked }) {
    Object.assign(this, { stacks, marked: new Set(marked) });
    put(this.layers.under, drawn(under));
    put(this.layers.over, drawn(over));
    this.repaint();
  }

  /**
   * Show the first hex, and as many of the others as fit at a comfortable size. For the `needed` ones, which come
   * first, the counters may be small. Room is left for the sheet to grow.
   */
  frame(names, needed = []) {
    const clear = this.clearance(this.sheet?.mayCover);
    const shown = [];
    this.isAimed = true;
    for (const name of new Set([...needed, ...names])) {
      const zoom = this.camera.zoomThatFits(this.board.around([...shown, name], MARGIN), clear);
      if (!shown.length || zoom >= (needed.includes(name) ? SMALLEST : COMFORTABLE)) shown.push(name);
    }
    this.camera.fit(this.board.around(shown, MARGIN), READABLE, clear);
  }

  /** Like `frame`, but a page that is loaded again under the same name keeps its place, if that shows what matters. */
  resume(name, names, needed = []) {
    this.isAimed = true;
    const kept = JSON.parse(sessionStorage.getItem("camera"));
    if (kept?.name === name) this.camera.set(...kept.place);
    if (kept?.name !== name || !names.some((each) => this.shows(each))) this.frame(names, needed);
    addEventListener("pagehide", () => {
      const { x, y, zoom } = this.camera;
      sessionStorage.setItem("camera", JSON.stringify({ name, place: [x, y, zoom] }));
    });
  }

  shows(name, margin = 35) {
    return this.camera.zoom >= COUNTERS_FROM && this.camera.shows(this.board.centres.get(name), margin);
  }

  /** Bring a hex into sight, with `margin` around it, if it is not there. */
  reveal(name, margin = 90) {
    if (!this.board.centres.has(name) || this.shows(name, margin)) return;
    this.camera.fit(this.board.around([name], MARGIN), this.camera.zoom < SMALLEST ? READABLE : this.camera.zoom);
  }

  /** Pan just enough to bring a hex out from under the sheet and the buttons. */
  uncover(name) {
    const centre = this.board.centres.get(name);
    if (centre && !this.camera.shows(centre, 35)) this.camera.nudge(this.board.around([name], MARGIN));
  }

  /** Bring some of these hexes into sight, if none is. */
  revealAny(names) {
    const { board, camera } = this;
    if (!names.length || names.some((name) => this.shows(name))) return;
    const away = (name) => Math.hypot(board.centres.get(name)[0] - camera.x, board.centres.get(name)[1] - camera.y);
    this.frame(names.toSorted((one, another) => away(one) - away(another)).slice(0, 60));
  }

  /** Ring the hexes that a lesson's step speaks of. */
  pointOut(names) {
    const d = this.board.path(names);
    put(this.layers.pointers, d && [shape("path", { d, class: "edge" }), shape("path", { d })]);
  }

  /** Mark the hexes that can be tapped. `labels` maps each to a few characters, and `looks` to "attack" or "risky". */
  highlight(labels, looks) {
    this.looks = looks;
    const alike = labels.size > MOST_ALIKE && new Set(labels.values()).size === 1;
    this.labels = alike ? new Map([...labels.keys()].map((name) => [name, ""])) : labels;
    const [left, top, right, bottom] = this.board.bounds.map((edge, index) => edge + (index < 2 ? -1e4 : 1e4));
    const d = this.board.path([...labels.keys()]);
    const rest = shape("path", { d: `M${left} ${top}H${right}V${bottom}H${left}z${d}`, class: "rest" });
    put(this.layers.reach, d && [rest, shape("path", { d })]);
    this.repaint();
  }

  choose(names) {
    const d = this.board.path(names.filter(Boolean));
    put(this.layers.chosen, shape("path", { d, class: "edge" }), shape("path", { d }));
  }

  /** `areas` is a list of [pattern number, hexes]. */
  overlay(areas) {
    const paths = areas.map(([n, names]) => shape("path", { d: this.board.path(names), fill: `url(#hatch-${n % 4})` }));
    put(this.layers.overlays, paths);
  }

  point(name) {
    if (name === this.cursor) return;
    this.cursor = name;
    put(this.layers.cursor, name && shape("path", { d: this.board.path([name]) }));
    byId("pointed").textContent = name ? this.board.describe(name) : "";
  }

  key(event) {
    const { board, camera } = this;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (ARROWS[event.key]) {
      const from = this.cursor ?? board.hexAt([camera.x, camera.y]) ?? board.hexes[0][0];
      this.point(board.step(from, ...ARROWS[event.key]));
      this.reveal(this.cursor);
      const choice = this.labels.has(this.cursor) && `can be chosen ${this.labels.get(this.cursor)}`;
      say(board.describe(this.cursor), this.stacks[this.cursor]?.names, choice);
    } else if (event.key === "Enter" || event.key === " ") this.onTap(this.cursor);
    else if ("+=-".includes(event.key)) camera.zoomBy(event.key === "-" ? 1 / 1.5 : 1.5);
    else return;
    event.preventDefault();
  }

  /** Nothing is drawn, and no tile fetched, until the camera has been aimed. */
  repaint() {
    if (this.due || !this.isAimed) return;
    this.due = true;
    queueMicrotask(() => {
      this.due = false;
      this.paint();
    });
  }

  /** Only what can be seen is in the page, so a map with a thousand counters still pans smoothly. */
  paint() {
    const { board, camera, layers } = this;
    const [left, top, right, bottom] = camera.box;
    this.svg.setAttribute("viewBox", `${left} ${top} ${right - left} ${bottom - top}`);
    if (!board.scan) {
      const sharp = camera.zoom * 90 * Math.min(devicePixelRatio, 2);
      const size = board.sizes.find((each) => each >= sharp) ?? board.sizes.at(-1);
      if (size !== this.size) {
        // The tiles of the last size show through until the new ones are in.
        const loaded = [...layers.tiles.querySelectorAll("[href]")];
        if (loaded.length) put(layers.backdrop, loaded.map((tile) => tile.cloneNode()));
        this.size = size;
      }
      this.keep(layers.tiles, this.tiles(size));
    }
    const close = camera.zoom >= COUNTERS_FROM;
    const seen = (name) => board.centres.has(name) && camera.sees(board.centres.get(name), 80);
    const pipScale = Math.ceil(1.1 / camera.zoom);
    const stacks = Object.entries(this.stacks).filter(([name]) => seen(name)).map(([name, { svg, pip }]) => {
      const transform = `translate(${board.centres.get(name)})${close ? "" : ` scale(${pipScale})`}`;
      return [transform + (close ? svg : pip), () => drawn(close ? svg : pip, { transform, "data-hex": name })];
    });
    this.keep(layers.stacks, stacks);
    const labels = close ? [...this.labels].filter(([name]) => seen(name)) : [];
    this.keep(layers.labels, labels.map(([name, label]) => {
      const look = [name in this.stacks ? "covered" : this.marked.has(name) && "low", this.looks.get(name)].filter(Boolean);
      return [`${name} ${label} ${look}`, () => this.label(name, label, look)];
    }));
  }

  /** A label lies below any counter or marker in its hex. */
  label(name, label, look) {
    const [x, y] = this.board.centres.get(name);
    const down = { covered: 48, low: 30 }[look[0]] ?? 0;
    const width = Math.max(label.length * 8.5 + 12, 24);
    const tag = label
      ? [shape("rect", { x: -width / 2, y: -11, width, height: 22, rx: 11 }), shape("text", { y: 6.5 }, label)]
      : shape("circle", { r: 6 });
    return shape("g", { transform: `translate(${x} ${y + down})`, class: look.join(" "), "data-option": name }, tag);
  }

  tiles(size) {
    const side = (this.board.tile * 100) / size;
    const [seen, { bounds }] = [this.camera.box, this.board];
    const first = (axis) => Math.floor(Math.max(seen[axis], bounds[axis]) / side);
    const end = (axis) => Math.min(seen[axis + 2], bounds[axis + 2]) / side;
    const { open } = this.camera;
    const [x, y, found] = [(open[0] + open[2]) / 2, (open[1] + open[3]) / 2, []];
    for (let column = first(0); column < end(0); column++) {
      for (let row = first(1); row < end(1); row++) {
        const href = `${this.board.tiles}${size}/${column}/${row}.png`;
        // A hair too large, or the screen shows a line between two tiles.
        const place = { x: column * side, y: row * side, width: side * 1.002, height: side * 1.002 };
        found.push([href, () => this.loader.image(href, place), Math.hypot(place.x + side / 2 - x, place.y + side / 2 - y)]);
      }
    }
    // The server draws each tile on first use, so those that the player looks at are asked for first.
    return found.sort((one, another) => one[2] - another[2]);
  }

  /** Make a layer hold just these [key, maker] pairs, leaving alone the nodes that it has already. */
  keep(layer, wanted) {
    const had = this.kept.get(layer) ?? new Map();
    const has = new Map(wanted.map(([key, make]) => [key, had.get(key) ?? layer.appendChild(make())]));
    for (const [key, node] of had) if (!has.has(key)) node.remove();
    this.kept.set(layer, has);
  }
}
