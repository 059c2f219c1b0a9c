import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { groupBy } from "../../../../support/lists.js";
import { Text } from "../text.js";
import { Following } from "./controls.js";
import type { StderrLine } from "./data.js";

export function StderrPane({ lines, processes }: { lines: StderrLine[]; processes: number }): JSX.Element {
  const content = useMemo(
    () =>
      [...groupBy(lines, ({ process }) => process)].map(([process, own]) => (
        <div key={process} class="padded">
          {processes > 1 && <p class="divider">Process {process}</p>}
          <pre>
            <Text>{own.map(({ text }) => text).join("\n")}</Text>
          </pre>
        </div>
      )),
    [lines, processes],
  );
  return (
    <Following label="The agent's stderr">
      {lines.length > 0 ? content : <p class="empty">The agent has written nothing to stderr.</p>}
    </Following>
  );
}
