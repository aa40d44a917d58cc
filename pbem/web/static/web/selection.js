// Turns taps on the map into orders, from the options and syntax that the game declares.

import { heading, menu, notesOf, offers, openStack, particulars } from "./cards.js";
import { button, byId, element, latestOnly, put, say } from "./dom.js";
import { controls, fieldsOf, isComplete, print } from "./forms.js";

const MOST_DESCRIBED = 6;

export class Selection {
  constructor(page, map, draft, onChange) {
    Object.assign(this, { page, map, draft, onChange, card: byId("card"), fetch: latestOnly(), options: [] });
  }

  /** Take in a new position. Nothing stays selected, since the draft has changed. */
  reset(position) {
    this.position = position;
    this.pieces = new Map(position.pieces.map((piece) => [piece.name, piece]));
    this.clear();
  }

  clear() {
    this.fetch(null);
    Object.assign(this, { hex: null, piece: null, picking: null, together: new Set() });
    this.offer(this.position.options);
    this.map?.choose([]);
    this.show();
    this.onChange();
  }

  offer(options) {
    this.options = options;
    const labels = new Map();
    for (const { hex, label } of options) if (hex && !labels.get(hex)) labels.set(hex, label);
    this.map?.highlight(labels);
  }

  show(...content) {
    put(this.card, content);
    this.card.hidden = !content.length;
    if (content.length) this.onShow?.();
  }

  ask(path, fields) {
    return this.fetch(this.page.urls[path], { text: this.draft?.text ?? "", side: this.page.viewer, ...fields });
  }

  tap(hex) {
    if (!hex) return this.clear();
    this.map.point(hex);
    if (this.picking) return this.picking(hex);
    const here = this.options.filter((option) => option.hex === hex);
    if (here.length) return this.aim(hex, here);
    return hex === this.hex ? this.clear() : this.open(hex);
  }

  /** Open a hex's stack on its first unit that can act, or else on what could be done to the hex. */
  open(hex) {
    const here = this.position.pieces.filter((piece) => piece.hex === hex);
    const first = here.find((piece) => this.position.actors.includes(piece.name)) ?? here[0];
    return this.select(first?.name, hex);
  }

  async select(name, hex = this.pieces.get(name)?.hex) {
    const found = await this.ask("inspect", { piece: name ?? "", hex: hex ?? "" });
    if (!found) return;
    if (hex !== this.hex || !hex) this.together = new Set();
    Object.assign(this, { hex, piece: name, picking: null });
    const acts = this.position.actors.includes(name);
    const piece = found.pieces.find((each) => each.name === name);
    const onMap = found.options.filter((option) => option.hex);
    this.offer(acts ? found.options : this.position.options);
    this.map?.choose([hex]);
    if (hex) this.map.point(hex);
    else this.map?.revealAny(onMap.map((option) => option.hex));
    this.show(
      heading(hex ? this.map.board.title(hex) : name, hex && this.map.board.grounds.get(hex), () => this.clear()),
      found.pieces.length && openStack(found.pieces, name, (other) => this.select(other)),
      piece && particulars(piece, this.page.sides[piece.side]),
      found.markers.length && notesOf(found.markers),
      acts && this.companions(found),
      acts && onMap.length && element("p", { class: "hint" }, "Tap a marked hex, or choose:"),
      offers(acts ? found.options.filter((option) => !option.hex) : found.options, (option) => this.take(option)),
      acts && onMap.length && menu(`${onMap.length} orders on the map…`, onMap, (option) => this.aim(option.hex, [option])),
      acts && !found.options.length && element("p", { class: "hint" }, "It has no order to give just now."),
    );
    say(`${name ?? hex} selected. ${found.options.length} possible orders.`);
    this.onChange();
  }

  /** Where an order takes a list of units, the rest of the stack can be ticked to join in. */
  companions({ pieces, options }) {
    const others = pieces.filter(({ name }) => name !== this.piece && this.position.actors.includes(name));
    if (!others.length || !options.some((option) => this.unitList(option))) return null;
    return element("p", { class: "together" }, "With ", others.map(({ name }) => {
      const onchange = ({ target }) => (target.checked ? this.together.add(name) : this.together.delete(name));
      return element("label", {}, element("input", { type: "checkbox", checked: this.together.has(name), onchange }), name);
    }));
  }

  unitList({ form, values }) {
    const fields = fieldsOf(this.position.forms[form]?.parts ?? []);
    return fields.find((part) => part.many && values[part.field]?.includes(this.piece))?.field;
  }

  joined(option) {
    const field = this.together.size && this.unitList(option);
    if (!field) return option;
    const values = { ...option.values, [field]: [...new Set([...option.values[field], ...this.together])] };
    return { ...option, values, text: print(this.position.forms[option.form].parts, values), changed: true };
  }

  /** An order from a button goes straight into the draft, unless it has odds to be seen first. */
  take(option) {
    if (option.hex) return this.aim(option.hex, [option]);
    const order = this.joined(option);
    return order.changed ? this.compose(order.form, order.values) : this.draft.add(order.text);
  }

  /** One plain order for an empty hex needs no second tap. Otherwise each choice is shown with its preview. */
  async aim(hex, options) {
    const orders = options.map((option) => this.joined(option));
    const there = this.position.pieces.filter((piece) => piece.hex === hex);
    const plain = orders.length === 1 && !there.length;
    if (plain && !orders[0].changed) return this.draft.add(orders[0].text);
    const lines = orders.slice(0, MOST_DESCRIBED).map((order) => order.text);
    const previews = await this.ask("describe", { lines: lines.join("\n") });
    if (!previews) return;
    if (plain && !previews[0].fault) return this.draft.add(orders[0].text);
    this.map.choose([this.hex, hex]);
    this.show(
      heading(this.map.board.title(hex), this.map.board.grounds.get(hex), () => this.clear()),
      there.length && button(`Select ${there[0].name}${there.length > 1 ? "'s stack" : ""} instead`, () => this.open(hex), { class: "link" }),
      previews.map((preview, index) => this.proposal(orders[index], preview)),
      orders.length > MOST_DESCRIBED && menu("More orders…", orders.slice(MOST_DESCRIBED), (order) => this.compose(order.form, order.values)),
    );
    say(`${orders.length} possible orders for ${hex}. ${previews[0].notes.join(". ")}`);
  }

  proposal(order, { notes, fault }) {
    return element("div", { class: "proposal" },
      element("code", {}, order.text), notesOf(notes), this.caveat(notes), fault && element("p", { class: "fault" }, fault),
      element("div", { class: "buttons" },
        button("Add order", () => this.draft.add(order.text), { class: "primary", disabled: Boolean(fault) }),
        button("Adjust…", () => this.compose(order.form, order.values))));
  }

  caveat(notes) {
    const words = "Only an estimate: an earlier order awaits a die or an enemy choice.";
    return this.position.uncertain && notes.length && element("p", { class: "hint" }, words);
  }

  /** A form for one kind of order, with a live preview. */
  compose(name, given = {}) {
    const { parts, help } = this.position.forms[name];
    const values = structuredClone(given);
    const [line, preview] = [element("code"), element("div", { "aria-live": "polite" })];
    const add = button("Add order", () => this.draft.add(line.textContent), { class: "primary" });
    const changed = async () => {
      line.textContent = print(parts, values);
      add.disabled = true;
      if (!isComplete(parts, values)) {
        this.fetch(null);
        return put(preview);
      }
      const [answer] = (await this.ask("describe", { lines: line.textContent })) ?? [];
      if (!answer) return;
      put(preview, notesOf(answer.notes), this.caveat(answer.notes), answer.fault && element("p", { class: "fault" }, answer.fault));
      add.disabled = Boolean(answer.fault);
    };
    const pickHex = this.map && ((take) => {
      put(preview, element("p", { class: "hint" }, "Tap a hex on the map."));
      this.picking = (hex) => {
        this.picking = null;
        take(hex);
      };
    });
    this.show(
      heading(parts[0].word ?? name, "", () => this.clear()),
      element("p", { class: "hint" }, help.replaceAll("`", "")),
      controls(parts, values, { names: (category) => this.nearestFirst(category), changed, pickHex }),
      element("div", { class: "proposal" }, line, preview, element("div", { class: "buttons" }, add)),
    );
    changed();
  }

  nearestFirst(category) {
    const distance = (name) => this.map?.board.distance(this.hex, this.pieces.get(name)?.hex) ?? 0;
    return (this.position.names[category] ?? []).toSorted((one, another) => distance(one) - distance(another));
  }
}
