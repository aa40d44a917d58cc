// Checks a pbem1 record's chain, signatures, commitments and dice with the browser's own cryptography.

export const utf8 = (text) => new TextEncoder().encode(text);
export const fromHex = (hex) => Uint8Array.from(hex.match(/../g), (pair) => parseInt(pair, 16));
export const toHex = (bytes) => [...new Uint8Array(bytes)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
const u32 = (number) => [24, 16, 8, 0].map((shift) => (number >>> shift) & 255);

export class BadRecord extends Error {}

/** RFC 8785 JSON. */
export function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical)}]`;
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  return `{${Object.keys(value).sort().map((key) => `${JSON.stringify(key)}:${canonical(value[key])}`)}}`;
}

export const hash = async (tag, bytes) => toHex(await crypto.subtle.digest("SHA-256", await new Blob([`pbem1 ${tag}\n`, bytes]).arrayBuffer()));
export const hashOf = (tag, value) => hash(tag, utf8(canonical(value)));

async function die(link, mix, position, faces) {
  const key = await crypto.subtle.importKey("raw", fromHex(link), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  for (let attempt = 0; ; attempt++) {
    const message = Uint8Array.from([...fromHex(mix), ...u32(position), ...u32(attempt)]);
    const drawn = new DataView(await crypto.subtle.sign("HMAC", key, message)).getUint32(0);
    if (drawn < 2 ** 32 - (2 ** 32 % faces)) return 1 + (drawn % faces);
  }
}

/** Gives each disclosed roll by "step audience position", and whether this browser could check the signatures. */
export async function checkRecord({ entries, head }, game) {
  const { key, anchors } = entries[0].body;
  const signer = await crypto.subtle.importKey("raw", fromHex(key), "Ed25519", false, ["verify"]).catch(() => null);
  const [links, phrases, rolls] = [{ ...anchors }, {}, new Map()];
  const given = { a: null, b: null };
  let [previous, step] = [null, 0];

  for (const [n, { body, sig, open }] of entries.entries()) {
    const require = (holds, fault) => {
      if (!holds) throw new BadRecord(`entry ${n} ${fault}`);
    };
    require(body.n === n && body.prev === previous, "does not follow the one before it");
    previous = await hashOf("entry", body);
    require(n || previous === game, "belongs to another match");
    const line = utf8(`pbem1 ${game} ${n} ${previous}`);
    require(!signer || (await crypto.subtle.verify("Ed25519", signer, fromHex(sig), line)), "has a false signature");
    if (body.type === "join") {
      require(n <= 2, "is a late join");
      [phrases[body.side], given[body.side]] = [body.phrase, body.anchor];
    } else if (body.type === "order" && body.link) {
      require((await hash("link", fromHex(body.link))) === given[body.side], "has a link from another chain");
      given[body.side] = body.link;
    } else if (body.type === "step") {
      step += 1;
      const mix = await hashOf("mix", [game, phrases.a, phrases.b, given.a, given.b]);
      for (const [audience, opening] of Object.entries(open)) {
        require((await hashOf("open", opening)) === body.commits[audience], "does not match its commitment");
        require((await hash("link", fromHex(opening.link))) === links[audience], "does not use the committed dice");
        links[audience] = opening.link;
        for (const [position, roll] of opening.rolls.entries()) {
          require((await die(opening.link, mix, position, roll.die)) === roll.value, "has a false roll");
          rolls.set(`${step} ${audience} ${position}`, roll.value);
        }
      }
    }
  }
  if (previous !== head) throw new BadRecord("the record is cut short");
  return { rolls, signed: Boolean(signer) };
}
