// Which requests fetch the agent or what it depends on. They are known by their client, since anyone can run a registry.

import { basename } from "node:path";

/** These name themselves, whichever script has started them. An agent that has npm's library built in gives no version. */
const MANAGERS =
  /^(npm(?=\/\d)|pnpm|yarn|corepack|uv|pip|pipx|poetry|pdm|hatch|pixi|conda|(micro)?mamba|cargo|rustup|mise|volta|gradle|apache-maven|nuget|bundler|rubygems)\b/i;

/** These fetch under the name that their programs use too, or through another tool. */
const RUNNERS: [program: RegExp, client: RegExp][] = [
  [/^go$/, /^(Go-http-client|GoCommand)\//],
  [/^bunx?$/, /^Bun\//],
  [/^deno$/, /^Deno\//],
  [/^(npx|npm|pnpx?|pnpm|yarn|bunx?|uvx?|pipx|cargo|go)$/, /^git\//],
];

export function fetchesPackages(userAgent: string, [first = ""]: string[]): boolean {
  const program = basename(first).replace(/\.(exe|cmd)$/i, "");
  return MANAGERS.test(userAgent) || RUNNERS.some(([name, client]) => name.test(program) && client.test(userAgent));
}
