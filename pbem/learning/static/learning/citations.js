// Links each rule that the page's scripts cite, as in a preview or a fault, to the topic that explains it.

const { content: rules, dataset } = document.querySelector("meta[name=rules]");
const citation = new RegExp(dataset.citation);
const LEFT_ALONE = "a, button, code, pre, select, summary, textarea, script, svg, .chat, .prose, #announcer";

function link(text) {
  const found = citation.exec(text.data);
  if (!found || !text.parentElement || text.parentElement.closest(LEFT_ALONE)) return;
  const cited = text.splitText(found.index);
  const rest = cited.splitText(found[0].length);
  cited.replaceWith(Object.assign(document.createElement("a"), { href: `${rules}${found[1]}/`, textContent: found[0] }));
  link(rest);
}

function linkWithin(node) {
  if (node.nodeType === Node.TEXT_NODE) link(node);
  else if (!node.matches?.(LEFT_ALONE)) [...node.childNodes].forEach(linkWithin);
}

const main = document.querySelector("main");
linkWithin(main);
new MutationObserver((changes) => changes.forEach(({ addedNodes }) => addedNodes.forEach(linkWithin)))
  .observe(main, { childList: true, subtree: true });
