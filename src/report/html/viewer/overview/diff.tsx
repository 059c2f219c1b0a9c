import type { JSX } from "preact";
import { Text } from "../text.js";

export function Diff({ lines }: { lines: string[] }): JSX.Element {
  return (
    <pre class="diff">
      {lines.map((line, index) => {
        const Tag = line.startsWith("-") ? "del" : line.startsWith("+") ? "ins" : "span";
        return (
          <Tag key={index}>
            <Text>{`${line}\n`}</Text>
          </Tag>
        );
      })}
    </pre>
  );
}
