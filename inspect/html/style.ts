// The page's style. It holds nothing of the user's, and fetches nothing.

const light = `color-scheme: light; --paper: #fff; --ink: #1c2128; --dim: #59636e; --band: #f3f5f7; --rule: #d5dae0;
  --lit: #fff1b8; --chosen: #dcebff; --heap: #b3261e; --fine: #17753a; --link: #0b5cc4; --word: #8438c9; --mark: #9a5b00;`;
const dark = `color-scheme: dark; --paper: #14181d; --ink: #dde3ea; --dim: #96a0ab; --band: #1d232a; --rule: #343d47;
  --lit: #4a4013; --chosen: #1d3557; --heap: #ff8f85; --fine: #62cf86; --link: #7db7ff; --word: #d0a5ff; --mark: #f0b450;`;

export const style = `
:root { ${light} }
@media (prefers-color-scheme: dark) { :root:not([data-theme=light]) { ${dark} } }
:root[data-theme=dark] { ${dark} }
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body { margin: 0; height: 100vh; display: flex; flex-direction: column; background: var(--paper); color: var(--ink);
  font: 13px/20px system-ui, sans-serif; white-space: nowrap; }
a { color: var(--link); text-decoration: none; }
a:hover { text-decoration: underline; }
small, .at { color: var(--dim); font-size: inherit; font-weight: normal; }
button, input { font: inherit; color: inherit; background: var(--paper); border: 1px solid var(--rule); border-radius: 4px; padding: 1px 8px; }
button { cursor: pointer; }
button[aria-pressed=true] { background: var(--chosen); }
kbd { color: var(--dim); font-family: inherit; }
header { display: flex; align-items: center; gap: 6px; padding: 6px 12px; border-bottom: 1px solid var(--rule); }
h1 { flex: 1; margin: 0; font-size: 14px; min-width: 0; overflow-x: auto; }
h2 { margin: 0; padding: 3px 12px; font-size: 13px; background: var(--band); position: sticky; top: 0; left: 0; z-index: 1; }
.across, .down { display: flex; flex: 1 1 0; min-width: 0; min-height: 0; }
.down { flex-direction: column; }
.pane { flex: 1 1 0; min-width: 0; min-height: 0; overflow: auto; }
#text { flex-grow: .9; }
.divider { flex: 0 0 5px; background: var(--rule); background-clip: content-box; touch-action: none; }
.across > .divider { cursor: col-resize; padding: 0 2px; }
.down > .divider { cursor: row-resize; padding: 2px 0; }
.divider:hover, .divider:focus-visible { background: var(--link); outline: none; }

#index { flex: 0 1 auto; max-width: 30%; font-size: 12px; }
#filter { display: block; margin: 6px 8px; width: 0; min-width: calc(100% - 16px); }
#index a, #index p { display: flex; gap: 12px; justify-content: space-between; margin: 0; padding: 0 8px; color: inherit; min-width: max-content; }
#index a[aria-current] { background: var(--chosen); }

.row, table { font: 12px/17px ui-monospace, "DejaVu Sans Mono", monospace; white-space: pre; }
.row { min-width: max-content; }
.row i { display: inline-block; width: 5ch; margin-right: 1.5ch; text-align: right; font-style: normal; color: var(--dim); user-select: none; }
.word { color: var(--word); }
.comment { color: var(--dim); }
.text, .stack, .gone, .read-only, .fewer { color: var(--fine); }
.heap, .more, .heap a { color: var(--heap); }
mark { background: none; color: var(--mark); font-weight: bold; }
.hot { box-shadow: inset 4px 0 var(--heap); }
.lit, .lit th { background: var(--lit) !important; }

.note { width: fit-content; margin: 2px 8px 3px 76px; padding: 0 10px; border-left: 3px solid var(--link); background: var(--band); }
.note.allocation { border-color: var(--heap); }
.note p { margin: 0; }
.note summary { cursor: pointer; }
.note .prose { white-space: normal; }
.funcval { border-collapse: collapse; margin: 4px 0; }
.funcval td { padding: 1px 8px; }
.funcval .field { border: 1px solid var(--dim); background: var(--paper); }

.listing { width: 100%; border-collapse: collapse; margin-bottom: 10px; }
.listing td, .listing th { padding: 0 8px; text-align: left; font-weight: normal; }
.listing td { width: 50%; }
.listing td + td, .listing thead th + th { border-left: 1px solid var(--rule); }
.listing thead th { font: 13px/20px system-ui, sans-serif; border-bottom: 1px solid var(--rule); }
.listing tbody th { background: var(--band); color: var(--dim); }
dialog { border: 1px solid var(--rule); border-radius: 6px; background: var(--paper); color: inherit; }
dialog td { padding: 2px 10px; font: 13px/20px system-ui, sans-serif; }
`;
