// Checks the record, and then each roll that the page shows against it.

import { byId, request } from "./dom.js";
import { BadRecord, checkRecord } from "./record.js";

const verdict = byId("verdict");

function conclude(level, words) {
  verdict.className = `message ${level}`;
  verdict.textContent = words;
  document.body.dataset.ready = "yes";
}

async function check() {
  const { rolls, signed } = await checkRecord(await request(verdict.dataset.record), verdict.dataset.game);
  for (const row of document.querySelectorAll("[data-roll]")) {
    const shown = Number(row.querySelector(".die").textContent);
    const right = rolls.get(row.dataset.roll) === (shown === 0 ? 10 : shown); // the record has a d10's 0 as face 10
    row.querySelector(".checked").textContent = right ? "✓ yes" : "✗ wrong";
    if (!right) throw new BadRecord("this page shows a roll that is not in the record");
  }
  const checked = signed ? "the record's chain and signatures" : "the record's chain (it cannot check signatures)";
  conclude("success", `Your browser has checked ${checked}, and ${rolls.size} ${rolls.size === 1 ? "roll" : "rolls"}. All are right.`);
}

if (!crypto.subtle) conclude("info", "A browser checks dice only over HTTPS. Download the record and run pbem verify.");
else {
  await check().catch((error) =>
    conclude("error", error instanceof BadRecord ? `The check FAILED: ${error.message}.` : "The record could not be read."));
}
