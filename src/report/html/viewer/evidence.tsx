import type { JSX } from "preact";
import type { Place, ShownFinding } from "./data.js";
import { PlaceLink, useHref } from "./links.js";
import type { Filters } from "./route.js";
import { Text } from "./text.js";

export function SeverityTag({ finding: { known, severity } }: { finding: ShownFinding }): JSX.Element {
  return <span class={`tag ${known ? "dim" : severity}`}>{known ? `known ${severity}` : severity}</span>;
}

export function InChat({ place }: { place: Place | undefined }): JSX.Element | null {
  const href = useHref(place);
  return href ? <a href={href}>As the user sees it</a> : null;
}

interface EvidenceProps {
  finding: ShownFinding;
  /** The event that is being read, and the filters with which it is. */
  here?: number;
  filters?: Filters;
}

/** The events that a finding cites, each leading to its row. */
export function Evidence({ finding, here, filters }: EvidenceProps): JSX.Element | null {
  const [conversation] = finding.conversations;
  if (finding.evidence.length === 0) return null;
  return (
    <ol class="evidence">
      {finding.evidence.map(({ event, t, from, text }) => (
        <li key={event} aria-current={event === here || undefined}>
          <time>{Math.round(t)} ms</time>
          <span class={`from ${from}`}>{from === "harness" ? "machine" : from}</span>
          <PlaceLink
            place={conversation === undefined || event === here ? undefined : { conversation, event }}
            filters={filters}
          >
            <Text>{text}</Text>
          </PlaceLink>
        </li>
      ))}
    </ol>
  );
}
