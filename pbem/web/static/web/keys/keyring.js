// The page on which a key is made, backed up, restored and removed.

import { byId } from "../dom.js";
import { forget, keep, ownKey, recall, tell } from "./keeping.js";
import { Key, randomHex } from "./key.js";

const MOST_BYTES = 10_000;

async function show() {
  const key = await ownKey();
  byId("with-key").hidden = !key;
  byId("without-key").hidden = Boolean(key);
  byId("public-key").textContent = key?.public ?? "";
}

function download(key) {
  const href = URL.createObjectURL(new Blob([key.backup], { type: "text/plain" }));
  Object.assign(document.createElement("a"), { href, download: `pbem-key-${key.public.slice(0, 8)}.txt` }).click();
}

function adopt(key) {
  if (recall("key") && recall("key") !== key.seed) throw new Error("This browser already has another key");
  keep("key", key.seed);
  navigator.storage?.persist?.();
}

function on(id, type, act) {
  byId(id).addEventListener(type, async (event) => {
    try {
      tell(byId("outcome"), await act(event.target), "success");
    } catch (error) {
      tell(byId("outcome"), `${error.message}.`);
    }
    await show();
  });
}

on("make", "click", async () => {
  const key = await Key.of(randomHex(32));
  adopt(key);
  download(key);
  return "Your key is made, and its backup is in your downloads. Keep that file somewhere safe.";
});
on("restore", "change", async (input) => {
  const text = await input.files[0].slice(0, MOST_BYTES).text();
  input.value = "";
  adopt(await Key.fromBackup(text));
  return "Your key is restored.";
});
on("back-up", "click", async () => {
  download(await ownKey());
  return "The backup is in your downloads.";
});
on("remove", "click", () => {
  forget("key");
  return "This browser no longer has the key.";
});

try {
  await Key.of(randomHex(32));
  await show();
} catch {
  tell(byId("outcome"), "This browser cannot sign here. That needs HTTPS and a browser with Ed25519; or use pbem client.");
}
