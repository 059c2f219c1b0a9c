import { defineRegistryRule } from "../../judge/registry.js";
import { isBatchFile } from "../../protocol/registry.js";
import { DESKTOP_REPORTS } from "../../protocol/sources.js";
import { show } from "../../support/text.js";

export default defineRegistryRule({
  id: "registry/batch-wrapper",
  severity: "warning",
  summary: "No cmd is a Windows batch file",
  fix: "Name the .exe, or the interpreter, in cmd, and put the rest in args.",
  source: DESKTOP_REPORTS.batchFiles,
  check({ agents }) {
    if (agents.every(({ binaries }) => binaries.length === 0)) return undefined;
    return agents.flatMap(({ id, binaries }) =>
      binaries
        .map(({ line, command, lookup }) => ({ line, file: [command[0], lookup?.file].find(isBatchFile) }))
        .filter(({ file }) => file)
        .map(({ line, file }) => ({
          subject: id,
          line,
          message: `${show(id)} runs the batch file ${show(file, 300)}. Desktop uses no shell, and a .bat file is reported to fail silently.`,
        })),
    );
  },
});
