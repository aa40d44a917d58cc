// Signing out deletes the orders, chat and notes that this browser keeps. The signing key and receipts stay.

import { byId, request } from "./dom.js";

const PATIENCE = 5000;
const form = byId("sign-out");
const unsent = new RegExp(`^pbem ${form.dataset.player} (\\w+) ([ab]) (draft )?`);

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const signal = AbortSignal.timeout(PATIENCE);
  for (const key of Object.keys(localStorage).filter((each) => unsent.test(each))) {
    const [, match, side, isDraft] = key.match(unsent);
    // A draft that never reached the server is saved first, so that it is there at the next sign-in.
    if (isDraft) await request(`/matches/${match}/draft/?side=${side}`, JSON.parse(localStorage.getItem(key)), { signal }).catch(() => null);
    localStorage.removeItem(key);
  }
  form.submit();
});
