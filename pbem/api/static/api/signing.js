// Signs whatever a page sends as orders, for a side that holds a key.

import { audit, fetched } from "./audit.js";
import { asStored, here, ownKey, postWith, recall } from "./keeping.js";

const note = document.querySelector("[data-signing]");

async function rightKey() {
  const key = await ownKey();
  return key?.public === here.key ? key : null;
}

async function signed(fields) {
  const key = await rightKey();
  if (!key) throw new Error("This browser does not have the key that signs your orders");
  const { link_owed: owed } = await fetched(here.owed);
  // Which link comes next is counted from the checked record: a host must not be able to ask for a later one.
  const { head, phrase, linksGiven } = await audit(key);
  const text = asStored(fields.get("text"));
  return { text, ...(await key.sign(here.side, text, head, owed ? await key.link(phrase, linksGiven + 1) : null)) };
}

document.addEventListener("submit", (event) => {
  const { pathname } = new URL(event.target.getAttribute("action") ?? "", location.href);
  if (pathname === here.orders && !event.defaultPrevented) postWith(event, signed, note.querySelector("[role=alert]"));
});

note.querySelector("[data-key-missing]").hidden = Boolean(recall("key") && (await rightKey()));
