import { defineRegistryRule } from "../../judge/registry.js";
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
        .filter(({ command }) => /\.(bat|cmd)$/i.test(command[0] ?? ""))
        .map(({ line, command }) => ({
          subject: id,
          line,
          message: `${show(id)} runs the batch file ${show(command[0], 300)}. Desktop uses no shell, and a .bat file is reported to fail silently.`,
        })),
    );
  },
});
