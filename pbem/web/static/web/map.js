// The map on a page: tiles of terrain, with counters, arrows and highlights over them. It knows no game.

import { Board } from "./board.js";
import { Camera } from "./camera.js";
import { byId, drawn, put, request, say, shape } from "./dom.js";
import { Loader } from "./loader.js";

const LAYERS = ["backdrop", "tiles", "overlays", "reach", "under", "stacks", "over", "cursor", "chosen", "labels"];
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const COUNTERS_FROM = 0.27;
const MOST_ALIKE = 12;
const READABLE = innerWidth > 760 ? 0.72 : 0.62;

/** The page's map, or null if its game has none. */
export async function openMap() {
  const node = byId("map");
  return node && new GameMap(node, new Board(await request(node.dataset.board)));
}

class GameMap {
  constructor(node, board) {
    Object.assign(this, { node, board, stacks: {}, labels: new Map(), kept: new Map(), loader: new Loader(), onTap() {} });
    this.svg = node.querySelector("svg.sheet");
    this.layers = Object.fromEntries(LAYERS.map((name) => [name, shape("g", { class: name })]));
    this.svg.append(...Object.values(this.layers));
    this.camera = new Camera(node, board.bounds, {
      onMove: () => this.repaint(),
      onTap: (point) => this.onTap(board.hexAt(point)),
      onHover: (point) => this.point(board.hexAt(point)),
    });
    node.addEventListener("keydown", (event) => this.key(event));
    byId("zoom-in").onclick = () => this.camera.zoomBy(1.5);
    byId("zoom-out").onclick = () => this.camera.zoomBy(1 / 1.5);
    byId("zoom-all").onclick = () => this.camera.fit(board.bounds);
    if (board.scan) {
      const { url, width, height, matrix } = board.scan;
      put(this.layers.backdrop, shape("image", { href: url, width, height, transform: `matrix(${matrix})` }));
    }
  }

  /** Show a position as the server drew it. */
  show({ stacks, under, over }) {
    this.stacks = stacks;
    put(this.layers.under, drawn(under));
    put(this.layers.over, drawn(over));
    this.repaint();
  }

  /** Show these hexes together, or else the first of them at a size that can be read. */
  frame(names) {
    const box = this.board.around(names);
    const fits = !names.length || this.camera.zoomThatFits(box) >= READABLE * 0.7;
    if (fits) this.camera.fit(box);
    else this.camera.set(...this.board.centres.get(names[0]), READABLE);
  }

  /** Like `frame`, but a page that is loaded again under the same name keeps its place. */
  resume(name, names) {
    const kept = JSON.parse(sessionStorage.getItem("camera"));
    if (kept?.name === name) this.camera.set(...kept.place);
    else this.frame(names);
    addEventListener("pagehide", () => {
      const { x, y, zoom } = this.camera;
      sessionStorage.setItem("camera", JSON.stringify({ name, place: [x, y, zoom] }));
    });
  }

  /** Bring a hex into sight, if it is not plainly there. */
  reveal(name) {
    const centre = this.board.centres.get(name);
    if (!centre || (this.camera.sees(centre, -90) && this.camera.zoom >= COUNTERS_FROM)) return;
    this.camera.set(...centre, Math.max(this.camera.zoom, READABLE));
  }

  /** Bring some of these hexes into sight, if none is. */
  revealAny(names) {
    const { board, camera } = this;
    if (!names.length || names.some((name) => camera.sees(board.centres.get(name), -30))) return;
    const away = (name) => Math.hypot(board.centres.get(name)[0] - camera.x, board.centres.get(name)[1] - camera.y);
    this.frame(names.toSorted((one, another) => away(one) - away(another)));
  }

  /** Mark the hexes that can be tapped. `labels` maps each to a few characters. */
  highlight(labels) {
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
      say([board.describe(this.cursor), this.stacks[this.cursor]?.names, choice].filter(Boolean).join(". "));
    } else if (event.key === "Enter" || event.key === " ") this.onTap(this.cursor);
    else if ("+=-".includes(event.key)) camera.zoomBy(event.key === "-" ? 1 / 1.5 : 1.5);
    else return;
    event.preventDefault();
  }

  repaint() {
    if (this.due) return;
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
      const covered = name in this.stacks;
      return [`${name} ${label} ${covered}`, () => this.label(name, label, covered)];
    }));
  }

  label(name, label, covered) {
    const [x, y] = this.board.centres.get(name);
    const width = Math.max(label.length * 9.5 + 14, 26);
    const tag = label
      ? [shape("rect", { x: -width / 2, y: -13, width, height: 26, rx: 13 }), shape("text", { y: 7 }, label)]
      : shape("circle", { r: 6 });
    return shape("g", { transform: `translate(${x} ${covered ? y + 43 : y})`, class: covered && "covered", "data-option": name }, tag);
  }

  tiles(size) {
    const side = (this.board.tile * 100) / size;
    const [seen, { bounds }] = [this.camera.box, this.board];
    const first = (axis) => Math.floor(Math.max(seen[axis], bounds[axis]) / side);
    const end = (axis) => Math.min(seen[axis + 2], bounds[axis + 2]) / side;
    const found = [];
    for (let column = first(0); column < end(0); column++) {
      for (let row = first(1); row < end(1); row++) {
        const href = `${this.board.tiles}${size}/${column}/${row}.png`;
        // A hair too large, or the screen shows a line between two tiles.
        const place = { x: column * side, y: row * side, width: side * 1.002, height: side * 1.002 };
        found.push([href, () => this.loader.image(href, place)]);
      }
    }
    return found;
  }

  /** Make a layer hold just these [key, maker] pairs, leaving alone the nodes that it has already. */
  keep(layer, wanted) {
    const had = this.kept.get(layer) ?? new Map();
    const has = new Map(wanted.map(([key, make]) => [key, had.get(key) ?? layer.appendChild(make())]));
    for (const [key, node] of had) if (!has.has(key)) node.remove();
    this.kept.set(layer, has);
  }
}
