// Pans and zooms a map by drag, pinch and wheel. Lengths are drawing units: a hex is 100 across.

const MOST_ZOOM = 2.2;
const TAP_SLACK = 7;

export class Camera {
  constructor(node, bounds, { onMove, onTap, onHover }) {
    Object.assign(this, { node, bounds, onMove, onTap, onHover, x: 0, y: 0, zoom: 0.8, clear: () => ({ top: 0, right: 0, bottom: 0 }), pointers: new Map() });
    node.addEventListener("pointerdown", (event) => this.press(event));
    node.addEventListener("pointermove", (event) => this.drag(event));
    node.addEventListener("pointerup", (event) => this.pointers.delete(event.pointerId));
    // Only a click, unlike a pointer's release, tells whether it is the second of a double click.
    node.addEventListener("click", () => this.click());
    node.addEventListener("pointercancel", (event) => this.pointers.delete(event.pointerId));
    node.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    new ResizeObserver(() => this.set(this.x, this.y)).observe(node);
  }

  /** What can be seen, as [left, top, right, bottom]. */
  get box() {
    const [across, down] = [this.node.clientWidth / this.zoom / 2, this.node.clientHeight / this.zoom / 2];
    return [this.x - across, this.y - down, this.x + across, this.y + down];
  }

  sees([x, y], margin = 0) {
    const [left, top, right, bottom] = this.box;
    return x > left - margin && x < right + margin && y > top - margin && y < bottom + margin;
  }

  /** The part of `box` that no button or sheet hides. `clear()` says how many pixels those take at each edge. */
  get open() {
    const [{ top, right, bottom }, { box, zoom }] = [this.clear(), this];
    return [box[0], box[1] + top / zoom, box[2] - right / zoom, box[3] - bottom / zoom];
  }

  /** Whether a point lies in the open, at least `margin` from its edges. */
  shows([x, y], margin = 0) {
    const [left, top, right, bottom] = this.open;
    return x > left + margin && x < right - margin && y > top + margin && y < bottom - margin;
  }

  zoomThatFits([left, top, right, bottom], clear = this.clear()) {
    const [width, height] = [this.node.clientWidth - clear.right, this.node.clientHeight - clear.top - clear.bottom];
    return Math.min(width / (right - left), height / (bottom - top));
  }

  set(x, y, zoom = this.zoom) {
    const [[left, top, right, bottom], clear] = [this.bounds, this.clear()];
    this.zoom = Math.max(Math.min(zoom, MOST_ZOOM), Math.min(this.zoomThatFits(this.bounds, clear) * 0.95, 0.8), 0.01);
    // Each edge of the map can be brought into the open, and no further.
    const within = (value, low, high, pixels, before, after) => {
      const [least, most] = [low + (pixels / 2 - before) / this.zoom, high - (pixels / 2 - after) / this.zoom];
      return least > most ? (least + most) / 2 : Math.min(Math.max(value, least), most);
    };
    this.x = within(x, left, right, this.node.clientWidth, 0, clear.right);
    this.y = within(y, top, bottom, this.node.clientHeight, clear.top, clear.bottom);
    this.onMove();
  }

  /** Show a box in the middle of the open part, no larger than `most`. */
  fit(box, most = 1, clear = this.clear()) {
    const zoom = Math.min(this.zoomThatFits(box, clear), most);
    this.set((box[0] + box[2] + clear.right / zoom) / 2, (box[1] + box[3] + (clear.bottom - clear.top) / zoom) / 2, zoom);
  }

  /** Pan just enough to bring a box into the open. Of one that is too large, the foot and the right edge are shown. */
  nudge(box) {
    const { open } = this;
    const way = (axis) => Math.max(box[axis + 2] - open[axis + 2], 0) || Math.min(box[axis] - open[axis], 0);
    if (way(0) || way(1)) this.set(this.x + way(0), this.y + way(1));
  }

  pointAt({ clientX, clientY }) {
    const frame = this.node.getBoundingClientRect();
    const [left, top] = this.box;
    return [left + (clientX - frame.left) / this.zoom, top + (clientY - frame.top) / this.zoom];
  }

  zoomBy(factor, [x, y] = [this.x, this.y]) {
    const before = this.zoom;
    this.set(this.x, this.y, before * factor);
    const kept = before / this.zoom;
    this.set(x + (this.x - x) * kept, y + (this.y - y) * kept);
  }

  wheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    this.zoomBy(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.0016)), this.pointAt(event));
  }

  press(event) {
    if (event.button) return;
    this.node.setPointerCapture(event.pointerId);
    this.pointers.set(event.pointerId, event);
    this.tap = this.pointers.size === 1 ? event : null;
  }

  drag(event) {
    const before = this.pointers.get(event.pointerId);
    if (!before) return this.onHover(this.pointAt(event));
    if (this.tap && apart(this.tap, event) < TAP_SLACK) return;
    this.tap = null;
    this.pointers.set(event.pointerId, event);
    const share = this.zoom * this.pointers.size;
    this.set(this.x - (event.clientX - before.clientX) / share, this.y - (event.clientY - before.clientY) / share);
    const other = [...this.pointers.values()].find((each) => each !== event);
    if (other && apart(before, other)) {
      const middle = { clientX: (event.clientX + other.clientX) / 2, clientY: (event.clientY + other.clientY) / 2 };
      this.zoomBy(apart(event, other) / apart(before, other), this.pointAt(middle));
    }
  }

  click() {
    if (this.tap) this.onTap(this.pointAt(this.tap));
    this.tap = null;
  }
}

const apart = (one, another) => Math.hypot(one.clientX - another.clientX, one.clientY - another.clientY);
