import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import type { Report } from "../../judge/results.js";
import { builtFile, requireOwn } from "../../support/package.js";
import type { RenderOptions } from "../next-steps.js";
import { pageDataOf } from "./page-data.js";
import type { EventSpool } from "./spool.js";
import type { Overview } from "./viewer/data.js";

interface StaticViewer {
  renderStatic(overview: Overview): { title: string; body: string };
}

const hashOf = (source: string): string => `'sha256-${createHash("sha256").update(source).digest("base64")}'`;

/** With `--html -` the page may go to a CI log, where a line's start or `##[` could make a command of an agent's text. */
const inertInLogs = (markup: string): string => markup.replace(/\n|#(?=#)/g, (found) => `&#${found.charCodeAt(0)};`);

/** A page whose script and style are those that were built under this name, and that may load nothing but what `allows` says. */
function pageOf(name: string, title: string, body: string, allows: string[] = []): string {
  const [script = "", style = ""] = ["js", "css"].map((kind) => readFileSync(builtFile(`${name}.${kind}`), "utf8"));
  const policy = [
    "default-src 'none'",
    `script-src ${hashOf(script)}`,
    `style-src ${hashOf(style)}`,
    ...allows,
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ];
  return `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
${title}<style>${style}</style></head>
<body>${body}
<script>${script}</script></body></html>
`;
}

/** One file that fetches nothing. The overview is there as markup; the script draws it again, with the conversations. */
export function renderHtml(report: Report, options: RenderOptions, spool: EventSpool): string {
  const data = pageDataOf(report, options, spool);
  const { title, body } = (requireOwn("#dist/viewer-static.cjs") as StaticViewer).renderStatic(data.overview);
  const packed = `<script id="data" type="application/gzip">${gzipSync(JSON.stringify(data)).toString("base64")}</script>`;
  return pageOf("viewer", inertInLogs(title), `<div id="root">${inertInLogs(body)}</div>\n${packed}`);
}

export const workbenchPage = (): string =>
  pageOf("workbench", "<title>acp-check workbench</title>", '<div id="root"></div>', ["connect-src 'self'"]);
