import type { JSX } from "preact";
import { SEVERITIES } from "../../../../judge/engine/severity.js";
import { groupBy } from "../../../../support/lists.js";
import type { Overview, ShownFinding } from "../data.js";
import { PlaceLink } from "../links.js";
import { findingsMatching } from "../matching.js";
import type { Filters } from "../route.js";
import { countOf } from "../text.js";
import { Section } from "./section.js";

export function ConversationList({
  overview,
  filters: { severity, rule },
}: {
  overview: Overview;
  filters: Filters;
}): JSX.Element {
  const sightings = findingsMatching(overview.findings, { severity, rule }).flatMap((finding) =>
    finding.conversations.map((conversation) => ({ conversation, finding })),
  );
  const byConversation = groupBy(sightings, ({ conversation }) => conversation);
  return (
    <Section id="conversations" title={severity || rule ? "Conversations with such a finding" : "Conversations"}>
      <ul class="conversations">
        {overview.conversations.map(({ id, place, name, status, turns }, index) => {
          const findings = byConversation.get(index)?.map(({ finding }) => finding) ?? [];
          if ((severity || rule) && findings.length === 0) return null;
          return (
            <li key={id}>
              <PlaceLink id={id} place={place}>
                {name}
              </PlaceLink>{" "}
              <Counts findings={findings} />
              <div class="dim">{turns > 0 ? `${countOf(turns, "turn")}, ${status}` : status}</div>
            </li>
          );
        })}
      </ul>
    </Section>
  );
}

function Counts({ findings }: { findings: ShownFinding[] }): JSX.Element {
  const oneOfEachCause = new Map(findings.map((finding) => [finding.cause.place, finding])).values();
  const groups = groupBy(oneOfEachCause, ({ known, cause }) => (known ? "known" : cause.severity));
  return (
    <>
      {[...SEVERITIES, "known" as const].map((name) => {
        const count = groups.get(name)?.length;
        return (
          count && (
            <span key={name} class={`tag ${name === "known" ? "dim" : name}`}>
              {name === "known" ? `${count} known` : countOf(count, name)}
            </span>
          )
        );
      })}
    </>
  );
}
