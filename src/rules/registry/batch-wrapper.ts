import { defineRegistryRule } from "../../judge/engine/registry.js";
import { isWindowsProgram, type Launcher } from "../../protocol/registry.js";
import { DESKTOP_REPORTS } from "../../protocol/sources.js";
import { show } from "../../support/text.js";

const BATCH_FILE = /\.(bat|cmd)$/i;
const SCRIPT = /\.(bat|cmd|ps1|vbs|wsf|pyw?|pyz|[cm]?[jt]s|(ba)?sh|rb|pl|php|lua|jar)$/i;

/** Where the file cannot be looked up, only a known ending tells: `python3.12` and `My.Agent` may each be an .exe. */
function scriptOf({ key, command: [cmd = ""], lookup }: Launcher): string | undefined {
  if (!key.startsWith("windows")) return BATCH_FILE.test(cmd) ? cmd : undefined;
  if (lookup?.file) return isWindowsProgram(lookup.file) ? undefined : lookup.file;
  return SCRIPT.test(cmd) ? cmd : undefined;
}

export default defineRegistryRule({
  id: "registry/batch-wrapper",
  severity: "warning",
  summary: "No cmd for Windows is a batch file or another script",
  harm: "On Windows the agent does not start, and nothing says why.",
  rank: "broken",
  fix: "Name the .exe, or the interpreter, in cmd, and put the rest in args.",
  source: DESKTOP_REPORTS.batchFiles,
  check({ agents }) {
    if (agents.every(({ binaries }) => binaries.length === 0)) return undefined;
    return agents.flatMap(({ id, binaries }) =>
      binaries
        .map((launcher) => ({ line: launcher.line, file: scriptOf(launcher) }))
        .filter(({ file }) => file)
        .map(({ line, file }) => ({
          subject: id,
          line,
          message: `${show(id)} runs ${show(file, 300)}, which Windows cannot start without a shell. Desktop is reported to use none, and to fail silently.`,
        })),
    );
  },
});
