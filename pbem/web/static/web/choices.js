// What can be done without touching the map: each unit that may act, and each kind of order.

import { menu, offers } from "./cards.js";
import { button, byId, element, put } from "./dom.js";
import { handOf, isFor } from "./hand.js";
import { step } from "./step.js";

const MOST_CHIPS = 24;

/** `ordered` holds the words of the draft's orders, and `goTo(name)` selects a unit. */
export function listChoices({ actors, options, forms, usable, hand, pieces, plan }, { selection, ordered, goTo }) {
  const placed = new Set(pieces.filter((piece) => piece.hex).map((piece) => piece.name));
  const waiting = actors.filter((name) => !placed.has(name));
  const chip = (name) => button(name, () => goTo(name), {
    class: ordered.has(name) && (plan || placed.has(name)) ? "chip ordered" : "chip", "data-actor": name,
  });
  const group = (names, words, look) => names.length &&
    element("details", { open: names.length <= MOST_CHIPS || look === "plain", class: `actors ${look}` },
      element("summary", {}, `${names.length} ${names.length === 1 ? "unit" : "units"} ${words}`),
      element("div", { class: "chips" }, names.map(chip)));
  const onMap = options.filter((option) => option.hex);
  const kinds = usable.map((name) => forms[name]).filter((form) => form.parts.some((part) => !part.word && !part.flag));
  const others = options.filter((option) =>
    !option.hex && !(option.form === "Done" && byId("send-done")) && !hand.some((card) => isFor(card, option)));
  // With counters to tap, a phase's other orders are the exception, and a phone keeps them in the raised sheet.
  const isNatural = !byId("send-done") || (waiting.length === actors.length && others.some(({ form }) => form !== "Pass"));
  put(byId("hand"), handOf(hand, options, selection));
  put(byId("choices"),
    others.length && element("div", { class: isNatural && "plain" }, offers(others, selection)),
    group(waiting, "off the map can be given an order", "plain"),
    group(actors.filter((name) => placed.has(name)), "can be given an order", plan ? "plain" : ""),
    onMap.length && menu(`${onMap.length} orders on the map…`, onMap, selection),
    kinds.length && element("details", {}, element("summary", {}, "Build an order in a form"),
      element("div", { class: "offers" }, kinds.map((form) =>
        button(form.usage, () => selection.compose(form), { class: "offer", title: form.help })))));
  if (byId("next-unit")) byId("next-unit").hidden = !actors.length;
  if (byId("step-offers")) {
    const wanted = !ordered.size && step.among(others);
    put(byId("step-offers"), wanted && offers([wanted], selection, { explained: false }), waiting.filter((name) => step.names(name) && !ordered.has(name))
      .map((name) => button(name, () => goTo(name), { class: "chip" })));
  }
}
