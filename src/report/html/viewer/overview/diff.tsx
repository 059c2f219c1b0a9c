import type { JSX } from "preact";
import { changedWords } from "../../../../support/text.js";
import { Text } from "../text.js";

export function Diff({ lines }: { lines: string[] }): JSX.Element {
  return (
    <pre class="diff">
      {lines.map((line, index) => {
        const Tag = line.startsWith("-") ? "del" : line.startsWith("+") ? "ins" : "span";
        const [before, changed, after] = changedWords(lines, index);
        return (
          <Tag key={index}>
            <Text>{before}</Text>
            {changed && (
              <b>
                <Text>{changed}</Text>
              </b>
            )}
            <Text>{`${after}\n`}</Text>
          </Tag>
        );
      })}
    </pre>
  );
}
