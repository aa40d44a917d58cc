// Signs whatever a page sends as orders, for a side that holds a key.

import { audit, fetched } from "./audit.js";
import { asStored, forget, here, keep, ownKey, postWith, recall, tell } from "./keeping.js";

const note = document.querySelector("[data-signing]");
const progress = note.querySelector("[role=alert]");
const UNDER_WAY = `signing ${here.match} ${here.side}`;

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
  const whole = [text, fields.get("ending")].filter(Boolean).join("\n");
  return { text, ...(await key.sign(here.side, whole, head, owed ? await key.link(phrase, linksGiven + 1) : null)) };
}

const askBeforeLeaving = (event) => event.preventDefault();

/** Checking a long record takes a while. A phone may close the page without asking, so the next page says so. */
async function signedWithProgress(fields) {
  tell(progress, "Checking the record and signing your orders… They are not sent yet, so stay on this page.", "info");
  keep(UNDER_WAY, true);
  addEventListener("beforeunload", askBeforeLeaving);
  try {
    const more = await signed(fields);
    forget(UNDER_WAY);
    tell(progress, "Signed. Sending…", "info");
    return more;
  } finally {
    removeEventListener("beforeunload", askBeforeLeaving);
  }
}

document.addEventListener("submit", (event) => {
  const { pathname } = new URL(event.target.getAttribute("action") ?? "", location.href);
  if (pathname === here.orders && !event.defaultPrevented) postWith(event, signedWithProgress, progress);
});

if (recall(UNDER_WAY)) tell(progress, "Your last orders were not sent: their signing did not finish. Send them again.");
forget(UNDER_WAY);

note.querySelector("[data-key-missing]").hidden = Boolean(recall("key") && (await rightKey()));
