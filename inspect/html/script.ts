// The page's script. Each function waits in a comment, which a browser passes over quickly, until it is chosen.

const choosing = `
const all = (selector) => [...document.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);
const [entries, packed, filter] = [all("#index a"), all("#functions > div"), byId("filter")];
let current = null;

function show() {
  const name = decodeURIComponent(location.hash.slice(1));
  const entry = entries.find(({ dataset }) => dataset.name === name) ?? entries[0];
  if (entry === undefined || entry === current) return;
  current?.removeAttribute("aria-current");
  current = entry;
  entry.setAttribute("aria-current", "true");
  if (entry.hidden) {
    filter.value = "";
    applyFilter();
  }
  entry.scrollIntoView({ block: "nearest" });
  const parts = document.createElement("div");
  parts.innerHTML = packed[entries.indexOf(entry)].firstChild.data;
  for (const part of [...parts.children]) {
    byId(part.dataset.pane).replaceChildren(part);
    byId(part.dataset.pane).scrollTo(0, 0);
  }
  document.title = entry.dataset.name + " · funcval";
}

function applyFilter() {
  const text = filter.value.trim().toLowerCase();
  for (const entry of entries) entry.hidden = !entry.dataset.name.toLowerCase().includes(text);
}

function step(by) {
  const listed = entries.filter(({ hidden }) => !hidden);
  listed[Math.max(listed.indexOf(current) + by, 0)]?.click();
}
filter.addEventListener("input", applyFilter);
addEventListener("hashchange", show);
`;

/** Lights whatever has the same `data-at` as the thing pointed at, and brings it into view in the other panes. */
const lighting = `
let litKey;
document.addEventListener("mousemove", ({ target }) => {
  const key = target.closest?.("[data-at]")?.dataset.at;
  if (key === undefined || key === litKey) return;
  litKey = key;
  for (const element of all(".lit")) element.classList.remove("lit");
  const shown = new Set([target.closest(".pane")]);
  for (const element of all('[data-at="' + key + '"]')) {
    element.classList.add("lit");
    const pane = element.closest(".pane");
    if (shown.has(pane)) continue;
    shown.add(pane);
    const top = element.getBoundingClientRect().top - pane.getBoundingClientRect().top;
    if (top < 26 || top > pane.clientHeight - 40) pane.scrollTop += top - pane.clientHeight / 3;
  }
});
`;

const arranging = `
function arrange() {
  for (const box of all(".across, .down").reverse()) {
    let isFirst = true;
    for (const part of [...box.children].filter((child) => !child.matches(".divider"))) {
      if (part.previousElementSibling) part.previousElementSibling.hidden = isFirst || part.hidden;
      isFirst &&= part.hidden;
    }
    box.hidden = isFirst;
  }
  for (const button of all("[data-toggles]")) button.setAttribute("aria-pressed", !byId(button.dataset.toggles).hidden);
}
for (const button of all("[data-toggles]")) {
  button.addEventListener("click", () => {
    byId(button.dataset.toggles).toggleAttribute("hidden");
    arrange();
  });
}

function resize(divider, by) {
  const side = divider.parentElement.matches(".across") ? "width" : "height";
  const parts = [divider.previousElementSibling, divider.nextElementSibling];
  const [before, after] = parts.map((part) => part.getBoundingClientRect()[side]);
  const size = Math.min(Math.max(before + by, 40), before + after - 40);
  parts[0].style.flex = 2 * size / (before + after) + " 1 0";
  parts[1].style.flex = 2 - 2 * size / (before + after) + " 1 0";
  parts[0].style.maxWidth = "none";
}
for (const divider of all(".divider")) {
  divider.addEventListener("pointerdown", ({ pointerId }) => divider.setPointerCapture(pointerId));
  divider.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
    const { left, top } = divider.getBoundingClientRect();
    if (divider.hasPointerCapture(pointerId))
      resize(divider, divider.parentElement.matches(".across") ? clientX - left - 2 : clientY - top - 2);
  });
  divider.addEventListener("keydown", ({ key }) => key.startsWith("Arrow") && resize(divider, /Left|Up/.test(key) ? -30 : 30));
}

byId("theme").addEventListener("click", () => {
  const root = document.documentElement;
  root.dataset.theme = getComputedStyle(root).colorScheme === "dark" ? "light" : "dark";
});
byId("help").addEventListener("click", () => byId("keys").toggleAttribute("open"));
`;

const keys = `
document.addEventListener("keydown", (event) => {
  const { key, target, ctrlKey, metaKey, altKey } = event;
  if (ctrlKey || metaKey || altKey) return;
  if (key === "Escape") byId("keys").close();
  if (target === filter) {
    if (key === "Enter") entries.find(({ hidden }) => !hidden)?.click();
    if (key === "Enter" || key === "Escape") filter.blur();
  } else if (key === "j" || key === "k") step(key === "j" ? 1 : -1);
  else if (key === "/") {
    event.preventDefault();
    byId("index").hidden = false;
    arrange();
    filter.select();
  } else all("[data-key]").find(({ dataset }) => dataset.key === key)?.click();
});
`;

export const script = `${choosing}${lighting}${arranging}${keys}arrange();\nshow();\n`;
