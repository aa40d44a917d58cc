// A player's Ed25519 key, and the chains that come from it. `pbem client` derives the same, so one backup serves both.

import { canonical, fromHex, hash, hashOf, toHex, utf8 } from "../record.js";

export const CHAIN_LENGTH = 4096;
const PKCS8 = "302e020100300506032b657004220420";
const BACKUP = /pbem1-key\s+([0-9a-f]{64})\s+([0-9a-f]{8})/;

export const randomHex = (bytes) => toHex(crypto.getRandomValues(new Uint8Array(bytes)));
const orderMessage = ({ commit, link, seen, side }) => utf8(`pbem1 order\n${canonical({ commit, link, seen, side })}`);

export async function isSigned(key, order) {
  const signer = await crypto.subtle.importKey("raw", fromHex(key), "Ed25519", false, ["verify"]);
  return Boolean(order.sig) && crypto.subtle.verify("Ed25519", signer, fromHex(order.sig), orderMessage(order));
}

export class Key {
  static async of(seed) {
    const signer = await crypto.subtle.importKey("pkcs8", fromHex(PKCS8 + seed), "Ed25519", true, ["sign"]);
    const { x } = await crypto.subtle.exportKey("jwk", signer);
    const bytes = Uint8Array.from(atob(x.replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0));
    return Object.assign(new Key(), { seed, signer, public: toHex(bytes) });
  }

  static async fromBackup(text) {
    // Dropping NULs reads a file that an editor has saved as UTF-16.
    const [, seed, check] = BACKUP.exec(text.replaceAll("\0", "").toLowerCase()) ?? [];
    if (!seed) throw new Error('That is not a backup of a key: it has no whole line that begins "pbem1-key"');
    const key = await Key.of(seed);
    if (!key.public.startsWith(check)) throw new Error("That backup is damaged: the key does not fit its check digits");
    return key;
  }

  get backup() {
    return `Whoever has this file can sign orders as you.\npbem1-key ${this.seed} ${this.public.slice(0, 8)}\n`;
  }

  /** A link of the chain for the match that was joined with this phrase. Link 0 is the anchor. */
  async link(phrase, index) {
    if (index > CHAIN_LENGTH) throw new Error("Your chain is used up. End it by setting your key again, under Signing");
    let link = await hash("player chain", new Blob([fromHex(this.seed), phrase]));
    for (let at = CHAIN_LENGTH; at > index; at--) link = await hash("link", fromHex(link));
    return link;
  }

  async sign(side, text, seen, link) {
    const salt = randomHex(32);
    const message = orderMessage({ commit: await hashOf("open", { salt, text }), link, seen, side });
    return { salt, seen, link: link ?? "", sig: toHex(await crypto.subtle.sign("Ed25519", this.signer, message)) };
  }
}
