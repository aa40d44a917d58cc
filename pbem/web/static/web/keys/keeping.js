// What this browser keeps for the signed-in player, and what the pages' key scripts share.

import { Key } from "./key.js";

/** The player and, on a match's page, the match: as the server wrote them into the page's head. */
export const here = document.querySelector("meta[name=pbem-keys]").dataset;

const named = (name) => `pbem ${here.player} ${name}`;
export const recall = (name, store = localStorage) => JSON.parse(store.getItem(named(name)));
export const keep = (name, value, store = localStorage) => store.setItem(named(name), JSON.stringify(value));
export const forget = (name, store = localStorage) => store.removeItem(named(name));

export const ownKey = async () => recall("key") && Key.of(recall("key"));

/** The text as the server will hold it, since that is what is signed. */
export const asStored = (text) => text.replace(/\r\n?/g, "\n").replaceAll("\0", "").toWellFormed();

export function tell(node, words, look = "error") {
  Object.assign(node, { textContent: words, className: `message ${look}`, hidden: false });
  node.scrollIntoView({ block: "nearest" });
}

const posted = new WeakMap();

/** Hold a form back until `more` has given further fields, and then post it. If that fails, nothing is sent. */
export async function postWith(event, more, faults) {
  event.preventDefault();
  const form = event.target;
  if (form.ariaBusy) return;
  const fields = new FormData(form, event.submitter);
  const given = JSON.stringify([...fields]);
  // A second press repeats the first post exactly, so that the server counts the two as one.
  if (posted.get(form)?.given === given) return posted.get(form).copy.submit();
  form.ariaBusy = "true";
  try {
    for (const [name, value] of Object.entries(await more(fields))) fields.set(name, value);
    const copy = Object.assign(document.createElement("form"), { method: "post", hidden: true });
    copy.action = form.getAttribute("action") ?? location.href;
    for (const [name, value] of fields) {
      copy.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
    }
    posted.set(form, { given, copy });
    document.body.appendChild(copy).submit();
  } catch (error) {
    tell(faults, `Nothing was sent. ${error.message}.`);
  } finally {
    form.ariaBusy = null;
  }
}
