// Draws the sheet over the scan, and turns places on the screen into places on the map.

const RADIUS = 1 / Math.sqrt(3);
const INK = "#22201c";

export class Easel {
  constructor(canvas, sheet) {
    Object.assign(this, { canvas, sheet, pen: canvas.getContext("2d"), scan: null, marks: [], opacity: 1, proposals: new Map() });
    this.styles = new Map(sheet.brushes.map((brush) => [brush.key, brush]));
    const turn = sheet.layout === "columns" ? 0 : Math.PI / 6;
    this.corners = [0, 1, 2, 3, 4, 5].map((n) => [Math.cos, Math.sin].map((f) => RADIUS * f(turn + (n * Math.PI) / 3)));
    const [xs, ys] = [0, 1].map((axis) => Object.values(sheet.centres).map((centre) => centre[axis]));
    const [left, top] = [Math.min(...xs) - 1, Math.min(...ys) - 1];
    this.bounds = new DOMRect(left, top, Math.max(...xs) + 1 - left, Math.max(...ys) + 1 - top);
    this.showAll();
    new ResizeObserver(() => this.redraw()).observe(canvas);
  }

  showAll() {
    const { bounds, canvas } = this;
    this.zoom = Math.min(canvas.clientWidth / bounds.width, canvas.clientHeight / bounds.height);
    this.centreOn(bounds.left + bounds.width / 2, bounds.top + bounds.height / 2);
  }

  centreOn(x, y) {
    this.middle = { x, y };
    this.redraw();
  }

  /** From the map's units to the canvas's CSS pixels. */
  get view() {
    const { canvas, middle } = this;
    return new DOMMatrix().translate(canvas.clientWidth / 2, canvas.clientHeight / 2).scale(this.zoom).translate(-middle.x, -middle.y);
  }

  pointOf(event) {
    const box = this.canvas.getBoundingClientRect();
    return this.view.inverse().transformPoint({ x: event.clientX - box.left, y: event.clientY - box.top });
  }

  zoomBy(factor, fixed = this.middle) {
    const zoom = Math.min(300, Math.max(2, this.zoom * factor));
    const share = this.zoom / zoom;
    this.zoom = zoom;
    this.centreOn(fixed.x + (this.middle.x - fixed.x) * share, fixed.y + (this.middle.y - fixed.y) * share);
  }

  /** Until it is fitted, a scan is shown as large as the map. */
  setScan(image, matrix) {
    const { bounds } = this;
    const scale = Math.min(bounds.width / image.width, bounds.height / image.height);
    this.scan = { image, matrix: new DOMMatrix(matrix ?? [scale, 0, 0, scale, bounds.left, bounds.top]) };
    this.redraw();
  }

  redraw() {
    this.frame ??= requestAnimationFrame(() => {
      this.frame = null;
      this.draw();
    });
  }

  draw() {
    const { canvas, pen, scan } = this;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    const view = new DOMMatrix().scale(devicePixelRatio).multiply(this.view);
    if (scan) {
      pen.setTransform(view.multiply(scan.matrix));
      pen.drawImage(scan.image, 0, 0);
    }
    pen.setTransform(view);
    if (!this.scanOnly) {
      const shown = this.hexesInView();
      for (const name of shown) this.drawHex(name);
      for (const [side, features] of Object.entries(this.sheet.hexsides)) {
        if (features.length && !this.proposals.size && shown.has(side.split(" ")[0])) this.drawSide(side, this.visible(features));
      }
      if (this.reviewed) this.line(this.outline(this.reviewed, 1.12), "#b3261e", 4 / this.zoom);
      if (this.zoom > 34) for (const name of shown) this.drawNumber(name);
    }
    this.marks.forEach((mark, index) => mark && this.drawMark(mark, index + 1));
  }

  hexesInView() {
    const [across, down] = [this.canvas.clientWidth, this.canvas.clientHeight].map((size) => size / this.zoom / 2 + 2);
    const near = ([, [x, y]]) => Math.abs(x - this.middle.x) < across && Math.abs(y - this.middle.y) < down;
    return new Set(Object.entries(this.sheet.centres).filter(near).map(([name]) => name));
  }

  /** What the drawn map does not show appears only while it is being painted. */
  visible(features) {
    return features.filter((key) => !this.styles.get(key)?.unseen || key === this.brush?.key);
  }

  label(key) {
    return this.styles.get(key)?.label ?? key;
  }

  colour(key) {
    return this.styles.get(key)?.colour ?? "#888888";
  }

  line(points, colour, width) {
    const { pen } = this;
    pen.beginPath();
    for (const point of points) pen.lineTo(...point);
    Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineCap: "round" });
    pen.stroke();
  }

  dot(x, y, radius, colour) {
    const { pen } = this;
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    Object.assign(pen, { fillStyle: colour, strokeStyle: "#ffffff", lineWidth: radius / 4 });
    pen.fill();
    pen.stroke();
  }

  outline(name, scale = 1) {
    const [x, y] = this.sheet.centres[name];
    return [...this.corners, this.corners[0]].map(([dx, dy]) => [x + dx * scale, y + dy * scale]);
  }

  /** A proposal is a ring, so that the scan shows inside it. A hex whose terrain is confirmed has a tick. */
  drawHex(name) {
    const { pen } = this;
    const [x, y] = this.sheet.centres[name];
    const proposal = this.proposals.get(name);
    const { terrain, checked } = this.sheet.hexes[name];
    const features = this.visible(this.sheet.hexes[name].features);
    this.line(this.outline(name), "#22201c66", 0.025);
    Object.assign(pen, { globalAlpha: proposal ? 0 : this.opacity, fillStyle: this.colour(terrain) });
    pen.fill();
    pen.globalAlpha = 1;
    if (proposal) this.line(this.outline(name, 0.84), this.colour(proposal.terrain), 0.15);
    if (proposal?.doubtful && name !== this.reviewed) this.write("?", x, y, 0.6, "#b3261e");
    if (checked && this.sheet.isOnScan) this.line([[x + 0.2, y + 0.02], [x + 0.27, y + 0.1], [x + 0.4, y - 0.1]], "#14632b", 0.05);
    if (this.proposals.size) return;
    features.forEach((key, index) => this.dot(x + (index - (features.length - 1) / 2) * 0.24, y, 0.14, this.colour(key)));
  }

  /** Several features on one hexside are drawn one inside the other. */
  drawSide(side, features) {
    const [from, to] = side.split(" ").map((name) => this.sheet.centres[name]);
    const [x, y] = [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2];
    const [dx, dy] = [((from[1] - to[1]) * RADIUS) / 2, ((to[0] - from[0]) * RADIUS) / 2];
    features.forEach((key, index) => {
      const crosses = this.styles.get(key)?.crosses;
      const ends = crosses ? [from, to] : [[x - dx, y - dy], [x + dx, y + dy]];
      this.line(ends, this.colour(key), (crosses ? 0.08 : 0.13) / (1 + index * 0.6));
    });
  }

  write(text, x, y, size, colour) {
    const { pen } = this;
    pen.save();
    pen.translate(x, y);
    pen.scale(size / 20, size / 20);
    Object.assign(pen, { font: "20px sans-serif", textAlign: "center", textBaseline: "middle", fillStyle: colour });
    pen.fillText(text, 0, 0);
    pen.restore();
  }

  drawNumber(name) {
    const [x, y] = this.sheet.centres[name];
    this.write(name, x, y - 0.3, 0.2, INK);
    this.write(this.sheet.hexes[name].name, x, y + 0.3, 0.2, INK);
  }

  drawMark(pixel, number) {
    const { x, y } = this.scan.matrix.transformPoint(pixel);
    this.dot(x, y, 11 / this.zoom, "#b3261e");
    this.write(number, x, y, 14 / this.zoom, "#ffffff");
  }
}
