import type { JSX } from "preact";
import { useContext, useRef, useState } from "preact/hooks";
import { IsLive } from "../links.js";

export function Rerun({ line }: { line: string }): JSX.Element {
  const code = useRef<HTMLElement>(null);
  const [outcome, setOutcome] = useState("");
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(line);
      setOutcome("Copied. Run it in the folder where acp-check ran.");
    } catch {
      // A page that is served over plain HTTP has no clipboard.
      getSelection()?.selectAllChildren(code.current as Node);
      setOutcome("Selected; copy it with the keyboard");
    }
  };
  return (
    <div class="rerun">
      <code ref={code}>{line}</code>
      {useContext(IsLive) && (
        <button type="button" onClick={copy} onBlur={() => setOutcome("")}>
          Copy
        </button>
      )}
      <span class="dim" role="status">
        {outcome}
      </span>
    </div>
  );
}
