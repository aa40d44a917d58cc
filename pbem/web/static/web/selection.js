// Turns taps on the map into orders, from the options and syntax that the game declares.

import { figures, heading, labelKey, menu, notesOf, offers, openStack, particulars } from "./cards.js";
import { chooser } from "./chooser.js";
import { composer } from "./composer.js";
import { button, byId, element, latestOnly, put, request, say } from "./dom.js";
import { fieldsOf, hasChoice, print } from "./forms.js";
import { lineList, linesOf } from "./lines.js";
import { step } from "./step.js";

const isCombat = ({ text, label }) => /^(attack|raid|strike|nuke) | \d+[-:]\d+$|%$/.test(`${text} ${label}`);

export class Selection {
  constructor(page, map, draft, onChange) {
    Object.assign(this, { page, map, draft, onChange, card: byId("card"), fetch: latestOnly(), options: [] });
  }

  /** Take in a new position. Nothing stays selected, since the draft has changed. */
  reset(position) {
    Object.assign(this, { position, rewound: false });
    this.pieces = new Map(position.pieces.map((piece) => [piece.name, piece]));
    this.clear();
  }

  clear() {
    this.fetch(null);
    Object.assign(this, { hex: null, piece: null, together: new Set() });
    this.offer(this.idle);
    this.map?.choose([]);
    this.show();
    this.onChange();
  }

  /** What the map offers with nothing selected. In a phase of moves that is nothing, lest it hide the units. */
  get idle() {
    return byId("send-done") && this.position.actors.length ? [] : this.position.options;
  }

  offer(options) {
    this.options = options;
    const [labels, looks] = [new Map(), new Map()];
    for (const [hex, here] of Map.groupBy(options.filter((option) => option.hex), (option) => option.hex)) {
      const shown = here.find((option) => option.label) ?? here[0];
      labels.set(hex, shown.label);
      looks.set(hex, isCombat(shown) ? "attack" : here.every((option) => option.values.anyway) && "risky");
    }
    this.map?.highlight(labels, looks);
  }

  show(...content) {
    if (this.rewound) this.map?.show(this.position);
    this.rewound = false;
    this.pick(null);
    put(this.card, content);
    this.card.hidden = !content.length;
    if (content.length) this.onShow?.(this.hex);
  }

  /** Let the next tap go to `take`. Meanwhile a phone shows the map in place of the form. */
  pick(take) {
    this.picking = take;
    byId("picking").hidden = !take;
  }

  ask(path, fields) {
    return this.fetch(this.page.urls[path], { text: this.draft?.opening ?? "", side: this.page.viewer, ...fields });
  }

  tap(hex) {
    this.map.point(hex);
    if (this.picking) return hex && this.picking(hex);
    if (!hex) return this.clear();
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
    const acts = this.position.actors.includes(name);
    const ways = !acts && found.options.length && (await this.ways(found.options));
    if (ways === null) return;
    if (hex !== this.hex || !hex) this.together = new Set();
    Object.assign(this, { hex, piece: name });
    const piece = found.pieces.find((each) => each.name === name);
    const onMap = found.options.filter((option) => option.hex);
    this.offer(acts ? found.options : this.idle);
    this.map?.choose([hex]);
    if (hex) this.map.point(hex);
    this.show(
      heading(hex ? this.map.board.title(hex) : name, hex && this.map.board.grounds.get(hex), () => this.clear()),
      element("div", { class: "counters" },
        found.pieces.length && openStack(found.pieces, name, (other) => this.select(other)),
        piece && particulars(piece, this.page.sides[piece.side])),
      found.markers.length && notesOf(found.markers),
      piece && this.ordersOf(name),
      acts && this.companions(found),
      acts && onMap.length && element("p", { class: "hint" }, "Tap a marked hex."),
      acts && labelKey(onMap, this.page.labels),
      ways,
      acts && offers(found.options.filter((option) => !option.hex), this),
      acts && !found.options.length && element("p", { class: "hint" }, "It has no order to give just now."),
      piece && figures(piece),
      acts && onMap.length && menu(`${onMap.length} orders on the map…`, onMap, this),
    );
    const target = acts && onMap.find((option) => step.names(option.hex))?.hex;
    if (target) this.map.reveal(target, 35);
    else if (!hex) this.map?.revealAny(onMap.map((option) => option.hex));
    if (!ways) say(`${name ?? hex} selected`, `${found.options.length} possible orders`);
    this.onChange();
  }

  /** The draft's lines that name a unit or its formation, so that the staff's orders can be changed from the map. */
  ordersOf(name) {
    const known = [name, this.pieces.get(name)?.formation].filter(Boolean).map((each) => each.toLowerCase());
    const names = ({ text }) => !text.startsWith("#") && text.toLowerCase().split(/[\s,]+/).some((word) => known.includes(word));
    const lines = linesOf(this.draft?.text ?? "").filter(names);
    const remove = async (number) => {
      await this.draft.replace(number, null);
      await this.select(name);
      this.map?.reveal(this.hex);
    };
    return lines.length && lineList(lines, {}, { adjust: (number) => this.adjustLine(number), remove });
  }

  /** Where an order takes a list of units, the rest of the stack can be ticked to join in. */
  companions({ pieces, options }) {
    const others = pieces.filter(({ name }) => name !== this.piece && this.position.actors.includes(name));
    if (!others.length || !options.some((option) => this.unitList(option))) return null;
    return element("p", { class: "together" }, "Take along:", others.map(({ name }) => {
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

  partsOf(option) {
    return this.position.forms[option.form]?.parts ?? [];
  }

  hasClauses(option) {
    return !this.ownWords(option) && this.partsOf(option).some((part) => part.optional && hasChoice(part));
  }

  /** The field of an order that is for the player's own words. What an option has there is only an example. */
  ownWords(option) {
    return this.partsOf(option).find((part) => part.text)?.field;
  }

  wording(option) {
    const field = this.ownWords(option);
    const text = field ? print(this.partsOf(option), { ...option.values, [field]: "…" }) : option.text;
    const places = text.split(" ").map((word) => this.map?.board.places[word]).filter((place) => typeof place === "string");
    const asides = [places.length === 1 && places[0], option.label].filter(Boolean);
    return asides.length ? `${text} (${asides.join(", ")})` : text;
  }

  /** An order from a button goes straight into the draft, unless it has odds to be seen or words to be written first. */
  take(option) {
    if (option.hex) return this.aim(option.hex, [option]);
    return this.joined(option).changed || this.ownWords(option) ? this.adjust(option) : this.draft.add(option.text);
  }

  adjust(option) {
    const field = this.ownWords(option);
    this.compose(this.position.forms[option.form], { ...this.joined(option).values, ...(field && { [field]: "" }) });
    if (field) this.card.querySelector(`input[aria-label="${field}"]`).focus();
  }

  /** One plain order for an empty hex needs no second tap. Otherwise each choice is shown with its preview. */
  async aim(hex, options) {
    const orders = options.map((option) => this.joined(option));
    const there = this.position.pieces.filter((piece) => piece.hex === hex);
    const plain = orders.length === 1 && !there.length && !orders[0].values.anyway && !isCombat(orders[0]);
    if (plain && !orders[0].changed) return this.draft.add(orders[0].text);
    if (plain) {
      const answer = await this.describe(orders[0].text);
      if (!answer) return;
      if (!answer.fault) return this.draft.add(orders[0].text);
    }
    const aside = there.length && button(`Select ${there.length > 1 ? "the stack" : there[0].name}`, () => this.open(hex), { class: "link" });
    const ways = await this.ways(orders, aside);
    if (!ways) return;
    this.map.choose([this.hex, hex]);
    this.show(heading(this.map.board.title(hex), this.map.board.grounds.get(hex), () => this.clear()), ways);
    this.onShow?.(hex);
  }

  async describe(line) {
    return (await this.ask("describe", { lines: line }))?.[0];
  }

  ways(orders, aside) {
    return chooser(orders, {
      aside, uncertain: this.position.uncertain, prefer: step.among, describe: (line) => this.describe(line),
      add: (line) => this.draft.add(line), adjust: (order) => this.adjust(order),
    });
  }

  /** Open a line of the draft in its form, on the map as it stands before that line. */
  async adjustLine(number) {
    const lines = this.draft.text.split("\n");
    const text = lines.slice(0, number - 1).join("\n");
    const position = await this.ask("sketch", { text, lines: lines[number - 1] });
    if (!position) return;
    if (!position.line) {
      const words = "This line is not one order that can be read. Change it in the box, or remove it.";
      return this.show(heading(`Line ${number}`, "", () => this.clear()), element("p", {}, words));
    }
    const { form, values, names, around: [before, after] } = position.line;
    const named = Object.values(values).flat();
    this.hex = position.pieces.find((piece) => piece.side === this.page.viewer && named.includes(piece.name))?.hex;
    const finish = (order) => this.draft.replace(number, before + order + after);
    this.compose(form, values, { position: { ...position, names }, text, finish, changing: true, isOrder: before !== "standing " });
    this.map?.show(position);
    this.map?.choose([this.hex, ...named]);
    this.map?.reveal(this.hex);
    this.rewound = true;
  }

  /** Open the form for an order. It follows `text`, which leads to `position`. */
  compose(form, values = {}, where = {}) {
    const { position = this.position, text = this.draft.opening, finish = (line) => this.draft.add(line), changing, isOrder = true } = where;
    const describe = async (line) =>
      line && isOrder ? (await this.ask("describe", { text, lines: line }))?.[0] : (await this.fetch(null)) ?? { notes: [] };
    const offered = [...this.options, ...position.options];
    const suggest = ({ field, text: isText, category }) =>
      category ? [] : offered.filter((option) => !isText || option.form === form.name).flatMap((option) => option.values[field] || []);
    this.offer([]);
    this.show(composer(form, values, {
      describe, finish, changing, suggest, uncertain: position.uncertain, close: () => this.clear(),
      names: (category) => this.nearestFirst(position, category),
      pickHex: this.map && ((field, held, take) => this.pickHex(form, field, held, text, take)),
    }));
  }

  /** Fill a field with the next tap, and mark the hexes that the order's unit has for that field. */
  async pickHex(form, field, values, text, take) {
    const stop = () => {
      this.pick(null);
      this.offer([]);
    };
    const picking = (hex) => {
      stop();
      this.map.choose([this.hex, hex]);
      take(hex);
    };
    this.pick(picking);
    byId("picking").querySelector("button").onclick = stop;
    const piece = Object.values(values).flat().find((name) => this.pieces.get(name)?.side === this.page.viewer);
    const found = piece && (await request(this.page.urls.inspect, { text, piece }));
    if (found && this.picking === picking) this.offer(found.options.filter((each) => each.form === form.name && each.values[field] === each.hex));
  }

  nearestFirst({ names, pieces }, category) {
    const hexes = new Map(pieces.map((piece) => [piece.name, piece.hex]));
    const distance = (name) => this.map?.board.distance(this.hex, hexes.get(name)) ?? 0;
    return (names[category] ?? []).toSorted((one, another) => distance(one) - distance(another));
  }
}
