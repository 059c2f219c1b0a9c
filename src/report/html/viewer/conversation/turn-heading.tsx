import type { JSX } from "preact";
import { showTime } from "../../../../support/text.js";
import type { Row, ShownFinding, ShownTurn } from "../data.js";
import { countOf, Text } from "../text.js";
import { useConversation } from "./context.js";
import type { TurnHeading } from "./items.js";
import { SessionTag } from "./sessions.js";

interface TurnHeadingProps {
  heading: TurnHeading;
  isFolded: boolean;
  onToggle(): void;
}

export const nameOfTurn = ({ number, isTask }: ShownTurn): string =>
  isTask ? `Subagent${number > 0 ? ` in turn ${number}` : ""}` : `Turn ${number}`;

/** Stands above a row that is not of the turn above it. */
export function Resumption({ row: { turn = -1, session } }: { row: Row }): JSX.Element {
  const own = useConversation().transcript.turns[turn];
  return (
    <p class="resumption">
      {own ? `${nameOfTurn(own)}, continued` : "Outside any turn"} {own?.isTask && <SessionTag session={session} />}
    </p>
  );
}

export function TurnHeadingView({ heading, isFolded, onToggle }: TurnHeadingProps): JSX.Element {
  const turn = useConversation().transcript.turns[heading.turn] as ShownTurn;
  const { prompt, ending, durationMs, isTask } = turn;
  return (
    <li class={isTask ? "turn task" : "turn"}>
      <button type="button" aria-expanded={!isFolded} onClick={onToggle}>
        <b>{nameOfTurn(turn)}</b> <SessionTag session={heading.session} />{" "}
        <span class="prompt" dir="auto">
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
            <Text>{rule}</Text>
          </span>
        ))}
    </>
  );
}
