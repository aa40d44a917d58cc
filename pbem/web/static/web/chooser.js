// The orders that could go to one hex: a compact list, best odds first, with the details of one open.

import { verdictOf } from "./composer.js";
import { button, element, put, say } from "./dom.js";

function oddsOf({ label }) {
  const [, attack, defence] = /^([\d.]+)[-:]([\d.]+)$/.exec(label) ?? [];
  return attack ? attack / defence : 0;
}

const LEADS_ON = ["with", "to", "in", "at", "by", "from", "support"];

/** Each order without the words that all of them begin or end with. */
function differences(texts) {
  let lines = texts.map((text) => text.split(" "));
  const shared = (index) => lines[0].length && lines.every((line) => line.at(index) === lines[0].at(index));
  let lead = "";
  for (; shared(0); lines = lines.map((line) => line.slice(1))) lead = lines[0][0];
  while (shared(-1)) lines = lines.map((line) => line.slice(0, -1));
  return lines.map((line) => [LEADS_ON.includes(lead) && lead, ...line].filter(Boolean).join(" ") || "plain");
}

/**
 * Give the list once its first details are in, or null if the player has moved on. `describe(line)` asks the rules,
 * `add(line)` takes an order, and `prefer(orders)` may name the one to open. Otherwise that is the game's first,
 * since the best odds often have a price.
 */
export async function chooser(given, { describe, add, adjust, prefer, uncertain, aside }) {
  const orders = given.toSorted((one, another) => oddsOf(another) - oddsOf(one));
  const words = differences(orders.map((order) => order.text));
  const rows = orders.map((order, index) =>
    button([element("span", {}, words[index]), order.label && element("b", { class: "pill" }, order.label)],
      () => open(order), { "data-order": order.text }));
  const details = element("div", { class: "proposal" });
  const open = async (order) => {
    const answer = await describe(order.text);
    if (!answer) return false;
    rows.forEach((row, index) => row.setAttribute("aria-pressed", String(orders[index] === order)));
    put(details, element("code", {}, order.text), verdictOf(answer, { uncertain, insist: add }),
      element("div", { class: "buttons" },
        button("Add order", () => add(order.text), { class: "primary", disabled: Boolean(answer.fault) }),
        button("Adjust…", () => adjust(order)), aside));
    say(`${order.text}, one of ${orders.length} possible orders`, answer.notes, answer.fault);
    return true;
  };
  if (!(await open(prefer(orders) ?? given[0]))) return null;
  return [orders.length > 1 && element("div", { class: "ways", role: "group", "aria-label": "Possible orders" }, rows), details];
}
