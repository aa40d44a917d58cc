// A row of tabs, which the arrow keys move along. Without scripts, every panel simply shows.

export function openTabs(list, first) {
  const tabs = [...list.querySelectorAll("[role=tab]")];
  const open = (name) => {
    for (const tab of tabs) {
      const chosen = tab.dataset.tab === name;
      tab.setAttribute("aria-selected", String(chosen));
      tab.tabIndex = chosen ? 0 : -1;
      document.getElementById(tab.getAttribute("aria-controls")).hidden = !chosen;
    }
    list.dispatchEvent(new CustomEvent("opened", { detail: name }));
  };
  tabs.forEach((tab, index) => {
    tab.onclick = () => open(tab.dataset.tab);
    tab.onkeydown = ({ key }) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (!step) return;
      const next = tabs.at((index + step) % tabs.length);
      next.focus();
      next.click();
    };
  });
  open(tabs.some((tab) => tab.dataset.tab === first) ? first : tabs[0].dataset.tab);
  return open;
}
