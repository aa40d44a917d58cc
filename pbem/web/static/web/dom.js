// Small helpers for building pages and talking to the server.

const SVG = "http://www.w3.org/2000/svg";

export const byId = (id) => document.getElementById(id);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  return put(node, children);
}

/** Replace a node's children. Strings become text, and anything false or empty is left out. */
export function put(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return node;
}

export const element = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const shape = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS(SVG, tag), attributes, children);

export const button = (label, onclick, attributes = {}) =>
  element("button", { type: "button", onclick, ...attributes }, label);

/** A group that holds markup drawn by the server, which has escaped every name in it. */
export function drawn(markup, attributes = {}) {
  const group = shape("g", attributes);
  group.innerHTML = markup;
  return group;
}

export const pageData = (id) => JSON.parse(byId(id).textContent);

/** Tell a screen reader these sentences. */
export function say(...sentences) {
  byId("announcer").textContent = sentences.flat().filter(Boolean).map((each) => each.replace(/\.?$/, ".")).join(" ");
}

let pending = 0;

/** GET, or POST with `fields`. The page is marked busy until the caller has dealt with the answer. */
export async function request(url, fields, options = {}) {
  const token = document.querySelector("[name=csrfmiddlewaretoken]")?.value;
  const post = fields && { method: "POST", body: new URLSearchParams(fields), headers: { "X-CSRFToken": token } };
  pending += 1;
  document.body.dataset.busy = "yes";
  try {
    const response = await fetch(url, { ...post, ...options, redirect: "error" });
    if (!response.ok) throw new Error(`${url} gave ${response.status}`);
    byId("offline").hidden = true;
    return await response.json();
  } catch (error) {
    byId("offline").hidden = false;
    throw error;
  } finally {
    setTimeout(() => {
      pending -= 1;
      if (!pending) delete document.body.dataset.busy;
    });
  }
}

/** Like `request`, but a call that a later one has overtaken gives null. */
export function latestOnly() {
  let count = 0;
  return async (url, fields) => {
    const mine = ++count;
    const answer = url && (await request(url, fields));
    return mine === count ? answer : null;
  };
}
