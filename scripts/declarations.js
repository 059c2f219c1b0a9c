// Type-checks the source, and rolls the public types up into dist/index.d.ts.
import { rmSync } from "node:fs";
import { resolve } from "node:path";
import { Extractor, ExtractorConfig } from "@microsoft/api-extractor";
import { execa } from "execa";

const PER_FILE = resolve("dist/types");
const ENTRY = resolve(PER_FILE, "src/index.d.ts");

/** A constant list only spells out a union. */
const NEEDS_NO_EXPORT = /^The symbol "[A-Z_]+"/;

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
      dtsRollup: { enabled: true, untrimmedFilePath: resolve("dist/index.d.ts") },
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
rmSync(PER_FILE, { recursive: true, force: true });
