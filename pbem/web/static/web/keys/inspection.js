// The Signing page: checks the record, and offers this browser's key.

import { byId } from "../dom.js";
import { audit } from "./audit.js";
import { here, ownKey, recall, tell } from "./keeping.js";

const key = await ownKey();
if (byId("adopt") && key) {
  byId("adopt").elements.key.value = key.public;
  byId("adopt").hidden = false;
  if (key.public === here.key) byId("adopt").querySelector("button").textContent = "Keep the key, and end my chain";
}

const earlier = recall(`match ${here.match} ${here.side}`)?.receipt;
try {
  const { receipt } = await audit(key);
  tell(byId("verdict"), "This browser has checked the record, its signatures, and what it kept from earlier.", "success");
  byId("kept").textContent = receipt;
} catch (error) {
  tell(byId("verdict"), `${error.message}.`);
  byId("kept").textContent = earlier ?? "none";
}
