// Offers to join with this browser's key. A player who has none sees nothing.

import { asStored, forget, keep, ownKey, postWith, recall } from "./keeping.js";
import { randomHex } from "./key.js";

const MOST_OWN_WORDS = 460;

async function keyed(fields) {
  const key = await ownKey();
  // The chain comes from the phrase, so a phrase that was used before would give links that are already known.
  const words = asStored((fields.get("phrase") ?? "").slice(0, MOST_OWN_WORDS)).replace(/[\s\p{Cc}]+/gu, " ");
  const phrase = `${words} ${randomHex(16)}`.trim();
  const joined = { phrase, key: key.public, anchor: await key.link(phrase, 0) };
  keep("joining", joined, sessionStorage);
  return joined;
}

forget("joining", sessionStorage);
for (const offer of recall("key") ? document.querySelectorAll("[data-keyed-join]") : []) {
  offer.hidden = false;
  offer.closest("form").addEventListener("submit", (event) => {
    if (offer.querySelector("input").checked) postWith(event, keyed, offer.querySelector("[role=alert]"));
  });
}
