// A chosen file would be dropped by any form but its own. So it is uploaded first, and its order joins the draft.

const [chosen, box, fault] = ["passed", "order-text", "passing-fault"].map((id) => document.getElementById(id));

async function uploaded() {
  const response = await fetch(chosen.dataset.enclose, { method: "POST", body: new FormData(chosen.form), redirect: "error" });
  return response.json();
}

async function uploadFirst(event) {
  const { target: form, submitter } = event;
  if (form === chosen.form || !chosen.files.length) return;
  event.preventDefault();
  if (chosen.form.ariaBusy) return;
  chosen.form.ariaBusy = "true";
  Object.assign(fault, { textContent: "Uploading the file…", className: "message info", hidden: false });
  const { lines, refused } = await uploaded().catch(() => ({ refused: "The file could not be uploaded" }));
  chosen.form.ariaBusy = null;
  Object.assign(fault, { textContent: `Nothing was sent. ${refused}.`, className: "message error", hidden: !refused });
  if (refused) return document.querySelector("[data-tab=orders]").click();
  chosen.value = "";
  box.value = [...lines.filter((line) => !box.value.includes(line)), box.value].join("\n");
  box.dispatchEvent(new Event("input", { bubbles: true }));
  form.requestSubmit(submitter);
}

document.addEventListener("submit", uploadFirst, { capture: true });
