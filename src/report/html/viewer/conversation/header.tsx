import type { JSX } from "preact";
import { CANARY } from "../../../../trace/marks.js";
import { placeInChat } from "../chat/cited.js";
import { seenIn } from "../citations.js";
import type { Overview, ShownFinding } from "../data.js";
import { InChat, SeverityTag } from "../evidence.js";
import { OverviewLink, PlaceLink } from "../links.js";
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
  const { conversation, backLinks, transcript } = useConversation();
  const { conversations, verdict, word, agent } = overview;
  const listed = conversations[conversation];
  return (
    <header class={`verdict ${verdict}`}>
      <nav aria-label="Back">
        <span>
          <b class="word">{word}</b> {agent}
        </span>
        <OverviewLink id={listed?.id ?? ""}>All conversations</OverviewLink>
        {backLinks.get(undefined)?.map(({ id, label }) => (
          <OverviewLink key={id} id={id}>
            Back to {label}
          </OverviewLink>
        ))}
      </nav>
      <h1 id={idOf({ conversation })} tabIndex={-1}>
        {listed?.name} <span class="dim">{listed?.status}</span>
      </h1>
      <ul class="seen-here">
        {findings.map((finding) => {
          const here = seenIn(finding, conversation);
          const {
            conversations: [first = conversation],
            evidence,
          } = here[0] ?? finding;
          const event = evidence.at(-1)?.event;
          return (
            <li key={finding.id}>
              <SeverityTag finding={finding} />{" "}
              <OverviewLink id={finding.id} isFinding>
                {finding.rule}
              </OverviewLink>{" "}
              [{finding.subject}]{" "}
              {event !== undefined && (
                <PlaceLink place={{ conversation: first, event }}>
                  {first === conversation ? "Go to its evidence" : `Its evidence is from ${conversations[first]?.name}`}
                </PlaceLink>
              )}{" "}
              <InChat place={here[0] && placeInChat(here[0], transcript.chats)} />{" "}
              {here.length > 1 && (
                <PlaceLink place={{ conversation }} filters={{ rule: finding.rule }}>
                  Show all {here.length} places
                </PlaceLink>
              )}
            </li>
          );
        })}
      </ul>
      <SessionList />
      {transcript.rows.some(({ text, detail }) => (text ?? detail)?.includes(CANARY)) && (
        <p class="dim">
          acp-check plants words that begin with <code>{CANARY}</code>, each once, to see where they end up.
        </p>
      )}
    </header>
  );
}
