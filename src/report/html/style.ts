import { Markup } from "./markup.js";

export const STYLE = new Markup(`
:root { color-scheme: light dark; --page: #fff; --card: #f5f6f8; --line: #d5d9e0; --text: #1b1f27; --dim: #555d6b;
  --error: #b3261e; --warning: #855400; --note: #0b5cad; --pass: #14692e; --mark: #fff3c4; }
@media (prefers-color-scheme: dark) { :root { --page: #14171c; --card: #1d2229; --line: #39414d; --text: #e6e9ee;
  --dim: #a3acba; --error: #ff8f86; --warning: #f0be5a; --note: #82b9ff; --pass: #6fd590; --mark: #423915; } }
body { max-width: 72rem; margin: 0 auto; padding: 1rem 1.5rem 4rem; background: var(--page); color: var(--text);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: .5rem 0 0; font-size: 1.6rem; } h2 { margin-top: 2rem; font-size: 1.15rem; } h3 { margin: 0; font-size: 1rem; }
p { margin: .4rem 0; } a { color: var(--note); } nav a { margin-right: 1rem; }
:focus-visible { outline: 2px solid var(--note); outline-offset: 2px; }
code, pre, .events { font: 13px/1.5 ui-monospace, monospace; } pre { margin: .3rem 0; white-space: pre-wrap; }
.dim, .harness, .stderr { color: var(--dim); } .pass { color: var(--pass); } .error, .fail { color: var(--error); }
.warning, .inconclusive { color: var(--warning); } .note { color: var(--note); }
article, .notice { margin: .7rem 0; padding: .7rem 1rem; border: 1px solid var(--line); border-radius: 6px; background: var(--card); }
h3 .dim { font-weight: 400; }
table { border-collapse: collapse; } th, td { padding: .25rem 1.5rem .25rem 0; border-bottom: 1px solid var(--line);
  text-align: left; vertical-align: top; overflow-wrap: break-word; } th { color: var(--dim); font-weight: 600; }
summary { cursor: pointer; } .scenario { padding: .3rem 0; border-bottom: 1px solid var(--line); }
.events { margin: .4rem 0; padding: 0; list-style: none; }
.events li { display: grid; grid-template-columns: 5.5rem 4.5rem 1fr; gap: .6rem; scroll-margin: 30vh; }
.events time { color: var(--dim); text-align: right; }
.lanes .agent > :last-child { margin-left: 3rem; } .lanes .model > :last-child { margin-left: 6rem; }
.client > span:first-of-type { color: var(--note); } .agent > span:first-of-type { color: var(--pass); }
.model > span:first-of-type { color: var(--warning); }
.cited { box-shadow: -3px 0 var(--error); } li:target { background: var(--mark); }
svg { max-width: 100%; height: auto; font-size: 12px; } svg text, circle { fill: currentColor; } circle { opacity: .7; }
svg line { stroke: var(--line); } svg .budget { stroke: var(--error); stroke-dasharray: 4 3; }
`);
