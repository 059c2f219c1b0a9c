import { readFileSync, writeFileSync } from "node:fs";
import { build } from "rolldown";

const STYLES = ["base", "overview", "conversation", "chat"];
const LICENCES = { preact: "LICENSE", "jsonc-parser": "LICENSE.md", "fastest-levenshtein": "LICENSE.md" };

/** markdown-it, with what it brings into the page's script. */
const OF_MARKDOWN = {
  "markdown-it": "LICENSE",
  entities: "LICENSE",
  "linkify-it": "LICENSE",
  mdurl: "LICENSE",
  "punycode.js": "LICENSE-MIT.txt",
  "uc.micro": "LICENSE.txt",
};

const noticeOf = (licences) =>
  Object.entries(licences)
    .map(
      ([name, file]) => `/*! ${name}\n${readFileSync(`node_modules/${name}/${file}`, "utf8").replaceAll("\r", "")}*/`,
    )
    .join("\n");

async function buildPage(page, entry, sheets) {
  const { output } = await build({
    input: `./src/report/html/viewer/${entry}`,
    platform: "browser",
    write: false,
    output: { format: "iife", minify: true },
  });
  // markdown-it has the start of a comment in its patterns, where an escape means the same.
  const code = output[0].code.replaceAll("<!--", "<!-\\x2d");
  const script = `${noticeOf({ ...LICENCES, ...OF_MARKDOWN })}\n${code}`;
  if (/<\/script|<!--/i.test(script)) throw new Error("The viewer's script would end its own element early.");
  writeFileSync(`dist/${page}.js`, script);
  // A browser reads CRLF as LF before it hashes, so a checkout with CRLF would break the page's policy.
  const styles = sheets.map((name) =>
    readFileSync(`src/report/html/viewer/styles/${name}.css`, "utf8").replace(/\r?\n */g, " "),
  );
  writeFileSync(`dist/${page}.css`, styles.join(""));
}

/** Builds the script and style of the HTML report and of the workbench, and the module that writes the report's markup. */
export async function buildViewer() {
  await buildPage("viewer", "main.tsx", STYLES);
  await buildPage("workbench", "workbench/main.tsx", [...STYLES, "workbench"]);
  await build({
    input: "./src/report/html/viewer/static.tsx",
    platform: "node",
    output: {
      file: "dist/viewer-static.cjs",
      format: "cjs",
      banner: noticeOf({ ...LICENCES, "preact-render-to-string": "LICENSE" }),
    },
  });
}
