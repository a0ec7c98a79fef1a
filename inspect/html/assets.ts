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
[hidden] { display: none !important; }
#filter { margin: 6px 12px; font: inherit; }
#index a { display: block; padding: 2px 12px; overflow-wrap: anywhere; text-decoration: none; }
#index a:hover { background: var(--faint); }
a { color: inherit; }
.hot { box-shadow: inset 4px 0 var(--heap); font-weight: bold; }
.row, .funcval { font: 12px/17px ui-monospace, "DejaVu Sans Mono", monospace; }
.row { white-space: pre; tab-size: 4; min-width: max-content; padding-right: 12px; }
.row i { display: inline-block; width: 4.5ch; margin-right: 1.5ch; text-align: right; font-style: normal; opacity: .45; user-select: none; }
mark { background: none; color: #b86e00; font-weight: bold; }
.lit { background: var(--lit); }
#cards { display: flex; flex-wrap: wrap; align-items: flex-start; gap: 10px; padding: 10px; }
article { content-visibility: auto; contain-intrinsic-size: auto 150px; flex: 1 1 330px; max-width: 560px; padding: 8px 10px; border: 1px solid var(--rule); border-radius: 6px; overflow-wrap: anywhere; }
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

/**
 * Lights whatever has the same `data-at` as the thing pointed at, and brings it into view in the other panes. Rows wait in
 * comments until they are near the screen, or hold a line that is wanted.
 */
export const script = `
const all = (selector) => [...document.querySelectorAll(selector)];
const packed = new Set(all(".rows"));
function unpack(rows) {
  if (packed.delete(rows)) rows.innerHTML = rows.firstChild.data;
}
const watcher = new IntersectionObserver((changes) => {
  for (const { target, isIntersecting } of changes) if (isIntersecting) unpack(target);
});
const isSmall = packed.size < 300;
for (const rows of [...packed]) isSmall ? unpack(rows) : watcher.observe(rows);

function reveal(element, below) {
  const pane = element.closest(".scroll");
  const top = element.getBoundingClientRect().top - pane.getBoundingClientRect().top;
  if (below === 0 || top < 0 || top > pane.clientHeight - 20) pane.scrollTop += top - pane.clientHeight * below;
}

let [litKey, lit] = [undefined, []];
function light(key, shown) {
  if (key === litKey) return;
  for (const element of lit) element.classList.remove("lit");
  const attribute = 'data-at="' + key + '"';
  // An inlined line may be in every function, and the first few will do.
  const holders = key ? [...packed].filter((rows) => rows.firstChild.data.includes(attribute)) : [];
  for (const pane of all(".scroll")) holders.filter((rows) => pane.contains(rows) && !rows.closest("[hidden]")).slice(0, 3).forEach(unpack);
  [litKey, lit] = [key, key ? all("[" + attribute + "]") : []];
  for (const element of lit) {
    element.classList.add("lit");
    if (shown.has(element.closest(".scroll")) || element.closest("[hidden]")) continue;
    shown.add(element.closest(".scroll"));
    reveal(element, 1 / 3);
  }
}
document.addEventListener("mousemove", ({ target }) => {
  const key = target.closest("[data-at]")?.dataset.at;
  if (key) light(key, new Set([target.closest(".scroll")]));
});

const [filter, named] = [document.getElementById("filter"), all("[data-name]")];
function applyFilter() {
  const text = filter.value.trim().toLowerCase();
  for (const element of named) element.hidden = !element.dataset.name.toLowerCase().includes(text);
}
filter.addEventListener("input", applyFilter);

function showFunction() {
  const number = /^#f(\\d+)$/.exec(location.hash)?.[1];
  const entry = all("#index a")[number];
  if (!entry) return;
  if (entry.hidden) {
    filter.value = "";
    applyFilter();
  }
  const sections = all('section[data-number="' + number + '"]');
  for (const section of sections) {
    unpack(section.querySelector(".rows"));
    reveal(section, 0);
  }
  light(entry.dataset.line, new Set(sections.map((section) => section.closest(".scroll"))));
}
addEventListener("hashchange", showFunction);
showFunction();
`;
