// Asks the site to propose terrain, and takes the owner through the proposals, the most doubtful first.
// A proposal is not part of the sheet until it is accepted, and so is never saved.

const byId = (id) => document.getElementById(id);
const count = (number) => number.toLocaleString("en");

export class Review {
  constructor(easel, { ask, say, changed }) {
    Object.assign(this, { easel, sheet: easel.sheet, changed, proposals: [] });
    this.kinds = this.sheet.brushes.filter((brush) => brush.kind === "terrain");
    byId("propose").onclick = async () => {
      byId("propose").disabled = true;
      say("Looking at the scan...");
      const answer = await ask(Object.fromEntries(this.examples()));
      byId("propose").disabled = false;
      if (!answer) return;
      this.proposals = answer.proposals;
      this.show({ moving: true });
      say(`Proposed the terrain of ${count(this.open().length)} hexes. None is kept until you accept it.`);
    };
    byId("accept-sure").onclick = () => this.accept(this.open().filter(({ doubtful }) => !doubtful));
    byId("accept-all").onclick = () => this.accept(this.open());
    byId("discard").onclick = () => {
      this.proposals = [];
      changed();
    };
    const answers = this.kinds.map((brush) => this.button(brush.label, () => this.accept([{ ...this.open()[0], terrain: brush.key }])));
    this.right = this.button("Right", () => this.accept(this.open().slice(0, 1)), "primary");
    byId("answers").append(this.right, ...answers, this.button("Skip", () => this.skip()));
  }

  button(textContent, onclick, className = "") {
    return Object.assign(document.createElement("button"), { textContent, onclick, className });
  }

  examples() {
    return Object.entries(this.sheet.hexes).filter(([, hex]) => hex.checked).map(([name, hex]) => [name, hex.terrain]);
  }

  /** Painting a hex settles its proposal, and Undo opens it again. */
  open() {
    return this.proposals.filter(({ hex }) => this.sheet.hexes[hex]?.checked === false);
  }

  accept(proposals) {
    this.sheet.beginStroke();
    for (const { hex, terrain } of proposals) this.sheet.change(hex, { terrain, checked: true });
    this.show({ moving: true });
    this.changed();
  }

  skip() {
    const [first] = this.open();
    this.proposals = [...this.proposals.filter((each) => each !== first), first];
    this.show({ moving: true });
  }

  show({ moving = false } = {}) {
    const { easel } = this;
    const [open, examples] = [this.open(), this.examples()];
    const counts = this.kinds.map(({ key, label }) => `${label} ${count(examples.filter(([, terrain]) => terrain === key).length)}`);
    byId("examples").textContent = `Paint about five hexes of each kind, in different parts of the map. So far: ${counts.join(", ")}.`;
    byId("review").hidden = !open.length;
    Object.assign(easel, { proposals: new Map(open.map((each) => [each.hex, each])), reviewed: open[0]?.hex });
    easel.redraw();
    if (!open.length) return;
    const doubtful = open.filter((each) => each.doubtful).length;
    byId("question").textContent = `Is hex ${open[0].hex} ${easel.label(open[0].terrain)}? Doubtful hexes left: ${count(doubtful)}.`;
    Object.assign(byId("accept-sure"), { textContent: `Accept the ${count(open.length - doubtful)} sure ones`, disabled: doubtful === open.length });
    byId("accept-all").textContent = `Accept all ${count(open.length)}`;
    if (!moving) return;
    easel.zoom = Math.max(easel.zoom, 70);
    easel.centreOn(...this.sheet.centres[open[0].hex]);
  }
}
