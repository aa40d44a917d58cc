// Checks a side's record against what this browser sent and kept.

import { checkRecord, hashOf } from "../record.js";
import { here, keep, recall } from "./keeping.js";
import { isSigned } from "./key.js";

export async function fetched(url) {
  const response = await fetch(url, { redirect: "error" });
  if (!response.ok) throw new Error(`The server answered ${response.status}`);
  return response.json();
}

function require(holds, fault) {
  if (!holds) throw new Error(`The record is not sound: ${fault}`);
}

async function checkOrders(entries) {
  const keys = {};
  for (const { body, open } of entries) {
    if (body.type === "join" || body.type === "rekey") keys[body.side] = body.key;
    if (body.type !== "order") continue;
    require(!keys[body.side] || (await isSigned(keys[body.side], body)), `entry ${body.n} lacks its player's signature`);
    const opening = open[body.side];
    require(!opening || (await hashOf("open", opening)) === body.commit, `entry ${body.n} holds other orders`);
  }
}

/** Throws unless all is well, and keeps the latest receipt. Gives what the next signature needs. */
export async function audit(key) {
  const name = `match ${here.match} ${here.side}`;
  const [kept, record] = [recall(name) ?? {}, await fetched(here.record)];
  const { entries, head } = record;
  await checkRecord(record, here.game).catch((error) => require(false, error.message));
  await checkOrders(entries);

  const [, , n, entry] = kept.receipt?.split(" ") ?? [];
  require(!n || (entries[n] && (await hashOf("entry", entries[n].body)) === entry), `it lacks your receipt for entry ${n}`);
  const own = entries.map(({ body }) => body).filter((body) => body.side === here.side);
  const join = own.find((body) => body.type === "join");
  for (const [field, sent] of Object.entries(kept.joined ?? {})) {
    require(join?.[field] === sent, `your ${field} is not as this browser sent it`);
  }
  if (!kept.joined && join?.anchor && join.key === key?.public) {
    require(join.anchor === (await key.link(join.phrase, 0)), "your phrase and anchor do not belong together");
  }
  const receipt = `pbem1 ${here.game} ${entries.length - 1} ${head} ${entries.at(-1).sig}`;
  keep(name, { ...kept, receipt });
  return { head, receipt, phrase: join?.phrase, linksGiven: own.filter((body) => body.link).length };
}
