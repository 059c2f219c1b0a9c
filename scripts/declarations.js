// Type-checks the source, and rolls the public types up into dist/index.d.ts. tsc leaves out the internal members.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { Extractor, ExtractorConfig } from "@microsoft/api-extractor";
import { execa } from "execa";

const PER_FILE = resolve("dist/types");
const ROLLED_UP = resolve("dist/index.d.ts");
const ENTRY = resolve(PER_FILE, "src/index.d.ts");

/** Constant lists, which only spell out a union, and the parts of public types that need no name of their own. */
const NEEDS_NO_EXPORT =
  /^The symbol "([A-Z_]+|CancelLabels|EffectFacts|FootprintFacts|GatewayOutcome|Item|LineFault|McpFacts|Occasion|PartFacts|Proven|RequestOutline|Stamped|WorkspacePaths)"/;

/** A rule is shown these, but elsewhere they are the user's to change. */
const SHARED = /\b(Budgets|Form|JsonObject|RpcError|SchemaProblem|TokenCounts)\b/g;
const DECLARATION = /^(?:export )?declare (?:interface (\w+).*\{\n[\s\S]*?^\}|type (\w+) = (?:.*;$|[\s\S]*?^\S.*;$))/gm;
const COMMENT = /(\/\*\*[\s\S]*?\*\/)/;

/** Users are handed a driver and its like, and never make one, so they get each class as an interface. */
const asInterfaces = (text) =>
  text.replace(/^export declare class (?!\w+Error\b)([\s\S]*?^\})/gm, (_, rest) =>
    `export declare interface ${rest}`
      .replace(/^(?: +\/\*\*.*\n)? +private .*\n/gm, "")
      .replace(/^( +)get (\w+)\(\)/gm, "$1readonly $2"),
  );

const readOnly = (code) =>
  code
    .replace(/^( +)(\w+\??:)/gm, "$1readonly $2")
    .replace(/(?<!readonly )\b\w+\[\]/g, "readonly $&")
    .replace(/\b(Map|Set)</g, "Readonly$&")
    .replace(SHARED, "Readonly<$1>");

/** Makes read-only all that a listener can reach. The fold writes to the same types, so the source cannot say so. */
function withViews(text) {
  const declared = new Map([...text.matchAll(DECLARATION)].map(([code, a, b]) => [a ?? b, code]));
  const views = new Set(["Listeners"]);
  for (const name of views) {
    const code = declared.get(name).replace(new RegExp(COMMENT, "g"), "").replace(SHARED, "");
    for (const [word] of code.matchAll(/(?<!Readonly<)\b[A-Z]\w+/g)) if (declared.has(word)) views.add(word);
  }
  views.delete("Listeners");
  const viewOf = (code) => code.split(COMMENT).map((part, index) => (index % 2 ? part : readOnly(part)));
  return text.replace(DECLARATION, (code, a, b) => (views.has(a ?? b) ? viewOf(code).join("") : code));
}

function rollUp() {
  const config = ExtractorConfig.prepare({
    packageJsonFullPath: resolve("package.json"),
    configObject: {
      projectFolder: resolve("."),
      mainEntryPointFilePath: ENTRY,
      newlineKind: "lf",
      compiler: {
        overrideTsconfig: {
          // With the DOM's library, `Report` would be renamed to keep it apart from the global of that name.
          compilerOptions: { module: "nodenext", lib: ["es2023"], types: ["node"], strict: true, skipLibCheck: true },
          files: [ENTRY],
        },
      },
      dtsRollup: { enabled: true, untrimmedFilePath: ROLLED_UP },
      messages: { extractorMessageReporting: { "ae-forgotten-export": { logLevel: "error" } } },
    },
  });
  return Extractor.invoke(config, {
    messageCallback(message) {
      if (message.messageId.startsWith("console-") || NEEDS_NO_EXPORT.test(message.text)) message.logLevel = "none";
    },
  }).succeeded;
}

const { failed } = await execa("tsc", ["--outDir", PER_FILE], { preferLocal: true, stdio: "inherit", reject: false });
if (failed || !rollUp()) process.exitCode = 1;
else writeFileSync(ROLLED_UP, withViews(asInterfaces(readFileSync(ROLLED_UP, "utf8"))));
rmSync(PER_FILE, { recursive: true, force: true });
