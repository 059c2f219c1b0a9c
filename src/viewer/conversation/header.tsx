import type { JSX } from "preact";
import type { Overview, ShownFinding } from "../data.js";
import { SeverityTag } from "../evidence.js";
import { PlaceLink } from "../links.js";
import { idOf } from "../route.js";
import { useConversation } from "./context.js";
import { SessionList } from "./sessions.js";

export function ConversationHeader({
  overview,
  findings,
}: {
  overview: Overview;
  findings: ShownFinding[];
}): JSX.Element {
  const { conversation, backLinks } = useConversation();
  const { conversations, verdict, word, agent } = overview;
  const listed = conversations[conversation];
  return (
    <header class={`verdict ${verdict}`}>
      <nav aria-label="Back">
        <span>
          <b class="word">{word}</b> {agent}
        </span>
        <a href={`#${listed?.id}`}>All conversations</a>
        {backLinks.get(undefined)?.map(({ id, label }) => (
          <a key={id} href={`#${id}`}>
            Back to {label}
          </a>
        ))}
      </nav>
      <h1 id={idOf({ conversation })} tabIndex={-1}>
        {listed?.name} <span class="dim">{listed?.status}</span>
      </h1>
      <ul class="seen-here">
        {findings.map((finding) => {
          const [first = conversation] = finding.conversations;
          const event = finding.evidence.at(-1)?.event;
          return (
            <li key={finding.id}>
              <SeverityTag finding={finding} /> <a href={`#${finding.id}`}>{finding.rule}</a> [{finding.subject}]{" "}
              {event !== undefined && (
                <PlaceLink place={{ conversation: first, event }}>
                  {first === conversation ? "Go to its evidence" : `Its evidence is from ${conversations[first]?.name}`}
                </PlaceLink>
              )}
            </li>
          );
        })}
      </ul>
      <SessionList />
    </header>
  );
}
