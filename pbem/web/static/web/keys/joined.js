// After joining with a key: checks that the phrase, key and anchor were logged unchanged.

import { audit } from "./audit.js";
import { forget, here, keep, ownKey, recall, tell } from "./keeping.js";

const name = `match ${here.match} ${here.side}`;
const joined = recall("joining", sessionStorage);
if (joined) {
  forget("joining", sessionStorage);
  keep(name, { joined, ...recall(name) });
}
// Until a check has passed, since the page may be loaded again before it has, or before its warning is read.
if (recall(name)?.joined && !recall(name).receipt) {
  await audit(await ownKey()).catch((error) => {
    const alert = Object.assign(document.createElement("p"), { role: "alert" });
    document.querySelector("main").before(alert);
    tell(alert, `${error.message}.`);
  });
}
