import type { JSX } from "preact";
import { showTime } from "../../../../support/text.js";
import type { ShownFinding, ShownTurn } from "../data.js";
import { countOf, Text } from "../text.js";
import { useConversation } from "./context.js";
import type { TurnHeading } from "./items.js";
import { SessionTag } from "./sessions.js";

interface TurnHeadingProps {
  heading: TurnHeading;
  isFolded: boolean;
  onToggle(): void;
}

export function TurnHeadingView({ heading, isFolded, onToggle }: TurnHeadingProps): JSX.Element {
  const { number, prompt, ending, durationMs } = useConversation().transcript.turns[heading.turn] as ShownTurn;
  return (
    <li class="turn">
      <button type="button" aria-expanded={!isFolded} onClick={onToggle}>
        <b>Turn {number}</b> <SessionTag session={heading.session} />{" "}
        <span class="prompt">
          <Text>{prompt}</Text>
        </span>{" "}
        <b>
          <Text>{ending}</Text>
        </b>{" "}
        <span class="dim">
          {durationMs !== undefined && `${showTime(durationMs)}, `}
          {countOf(heading.rows, "row")}
        </span>{" "}
        <RuleTags findings={[...heading.findings]} />
      </button>
    </li>
  );
}

/** The rules that cite something, each once and in the colour of its gravest finding. */
export function RuleTags({ findings }: { findings: ShownFinding[] }): JSX.Element {
  return (
    <>
      {findings
        .filter((finding) => findings.find(({ rule }) => rule === finding.rule) === finding)
        .map(({ rule, known, severity }) => (
          <span key={rule} class={`tag ${known ? "dim" : severity}`}>
            <span class="unseen">{severity} </span>
            {rule}
          </span>
        ))}
    </>
  );
}
