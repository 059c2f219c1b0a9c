import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { protocolWords } from "./schemas.js";

/** Where the harness writes what it says to an agent, and what it looks for in the answer. */
const SOURCES = ["suites", "src/driver", "src/stubs", "src/run", "src/conversation", "src/rules", "src/trace"];

/** What the protocol and the harness themselves say, a line each. None of it can be a secret. */
export function vocabulary() {
  const texts = SOURCES.flatMap((folder) =>
    readdirSync(folder, { recursive: true })
      .filter((name) => name.endsWith(".ts"))
      .flatMap((name) => readFileSync(join(folder, name), "utf8").match(/"[^"\n]{8,}"|`[^`\n]{8,}`|\/.{8,}\/i;/g) ?? [])
      .map((literal) => literal.slice(1, -1).replaceAll("\\n", "\n")),
  );
  return [...new Set([...protocolWords(), ...texts])].join("\n");
}
