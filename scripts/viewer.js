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

/** Builds the HTML report's script and style, and the module that writes its markup. Preact goes into both bundles. */
export async function buildViewer() {
  const { output } = await build({
    input: "./src/report/html/viewer/main.tsx",
    platform: "browser",
    write: false,
    output: { format: "iife", minify: true },
  });
  // markdown-it has the start of a comment in its patterns, where an escape means the same.
  const code = output[0].code.replaceAll("<!--", "<!-\\x2d");
  const script = `${noticeOf({ ...LICENCES, ...OF_MARKDOWN })}\n${code}`;
  if (/<\/script|<!--/i.test(script)) throw new Error("The viewer's script would end its own element early.");
  writeFileSync("dist/viewer.js", script);
  // A browser reads CRLF as LF before it hashes, so a checkout with CRLF would break the page's policy.
  const styles = STYLES.map((name) =>
    readFileSync(`src/report/html/viewer/styles/${name}.css`, "utf8").replace(/\r?\n */g, " "),
  );
  writeFileSync("dist/viewer.css", styles.join(""));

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
