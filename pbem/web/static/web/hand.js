// The player's hand of cards, each with its text and the orders that name it.

import { button, element } from "./dom.js";

export function isFor({ name, deck }, { values }) {
  const named = Object.values(values).filter(Array.isArray).flat();
  return named.length === 1 && named[0] === name && Object.values(values).includes(deck);
}

export function handOf(cards, options, selection) {
  return [...Map.groupBy(cards, (card) => card.deck)].map(([deck, held]) => [
    element("h2", {}, "Your hand ", element("small", {}, deck)),
    element("ul", { class: "hand" }, held.map((card) => {
      const orders = options.filter((option) => isFor(card, option));
      return element("li", { "data-card": card.name },
        element("strong", {}, card.name, card.copies > 1 && element("small", {}, ` × ${card.copies}`)),
        element("p", {}, card.text),
        element("div", {}, orders.map((option) =>
          button(option.text.split(" ")[0], () => selection.take(option), { class: "link", "aria-label": option.text }))));
    })),
  ]);
}
