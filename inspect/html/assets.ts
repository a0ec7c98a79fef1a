// The page's style and script. They hold nothing of the user's, and fetch nothing.

export const style = `
:root { color-scheme: light dark; --rule: #8884; --faint: #8881; --lit: #f5c21155; --heap: #d9483b; --fine: #2e9155; }
* { box-sizing: border-box; }
body { margin: 0; height: 100vh; display: grid; grid-template-rows: auto minmax(0, 3fr) minmax(0, 2fr);
  font: 14px/1.4 system-ui, sans-serif; }
h1 { font-size: 16px; margin: 0; padding: 8px 12px; }
h1 small { font-weight: normal; opacity: .7; margin-left: 1em; }
h2, h3 { font-size: 13px; margin: 0; }
main { display: grid; grid-auto-flow: column; grid-auto-columns: minmax(0, 1fr); border-block: 1px solid var(--rule); }
.pane { display: flex; flex-direction: column; min-height: 0; border-right: 1px solid var(--rule); }
.pane h2 { padding: 4px 12px; background: var(--faint); border-bottom: 1px solid var(--rule); }
.pane h3 { padding: 8px 12px 2px; white-space: nowrap; }
.pane small { display: block; white-space: normal; font-weight: normal; opacity: .7; }
.scroll { overflow: auto; position: relative; }
.row, .funcval { font: 12px/1.45 ui-monospace, "DejaVu Sans Mono", monospace; }
.row { white-space: pre; tab-size: 4; min-width: max-content; padding-right: 12px; }
.row i { display: inline-block; width: 4.5ch; margin-right: 1.5ch; text-align: right; font-style: normal; opacity: .45; user-select: none; }
mark { background: none; color: #b86e00; font-weight: bold; }
.lit { background: var(--lit); }
#cards { display: flex; flex-wrap: wrap; align-items: flex-start; gap: 10px; padding: 10px; }
article { flex: 1 1 330px; max-width: 560px; padding: 8px 10px; border: 1px solid var(--rule); border-radius: 6px; overflow-wrap: anywhere; }
article p { margin: 4px 0; }
.funcval { border-collapse: collapse; margin: 6px 0; }
.funcval td { padding: 2px 8px; }
.funcval .field { border: 1.5px solid currentColor; background: var(--faint); }
.heap { color: var(--heap); }
.stack, .gone, .read-only { color: var(--fine); }
.chain { list-style: none; margin: 4px 0; padding: 0; }
.chain li { width: fit-content; margin-top: 16px; padding: 2px 8px; border: 1px solid var(--rule); border-radius: 4px; position: relative; }
.chain li:first-child { margin-top: 0; border-color: var(--heap); }
.chain li + li::before { content: "↓"; position: absolute; left: 14px; top: -19px; }
.at, .hint { opacity: .7; }
`;

/** Lights whatever has the same `data-at` as the thing pointed at, and brings it into view in the other panes. */
export const script = `
const places = new Map();
for (const element of document.querySelectorAll("[data-at]")) {
  if (!places.has(element.dataset.at)) places.set(element.dataset.at, []);
  places.get(element.dataset.at).push(element);
}
let lit = [];
document.addEventListener("mouseover", ({ target }) => {
  const next = places.get(target.closest("[data-at]")?.dataset.at) ?? [];
  if (next === lit) return;
  for (const element of lit) element.classList.remove("lit");
  lit = next;
  const shown = new Set([target.closest(".scroll")]);
  for (const element of lit) {
    element.classList.add("lit");
    const pane = element.closest(".scroll");
    if (shown.has(pane)) continue;
    shown.add(pane);
    const top = element.getBoundingClientRect().top - pane.getBoundingClientRect().top;
    if (top < 0 || top > pane.clientHeight - 20) pane.scrollTop += top - pane.clientHeight / 3;
  }
});
`;
