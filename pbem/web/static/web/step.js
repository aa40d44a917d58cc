// What a lesson's step asks for, so that the page can lead to it. Outside a lesson it asks for nothing.

import { byId } from "./dom.js";

const wordsOf = (line) => line.toLowerCase().replace(/^try | as able\b/g, "").split(" ");
const listed = (name, between) => byId("lesson")?.dataset[name]?.split(between).filter(Boolean) ?? [];
const lines = listed("orders", "\n");
const orders = lines.filter((line) => !/^(done|pass|next phase)\b/.test(line)).map(wordsOf);

export const step = {
  /** The hexes of its orders and their units, and the others that it speaks of. */
  hexes: listed("hexes", " "),
  mentioned: listed("mentioned", " "),
  isOpen: lines.length > 0,
  orders: orders.length,
  endsPhase: orders.length < lines.length,
  names: (name) => orders.some((words) => words.includes(name.toLowerCase())),

  /** The plainest of these options that has every word of one of its orders. */
  among(options) {
    const fits = ({ text }) => orders.some((words) => words.every((word) => wordsOf(text).includes(word)));
    return options.filter(fits).sort((one, another) => one.text.length - another.text.length)[0];
  },
};
