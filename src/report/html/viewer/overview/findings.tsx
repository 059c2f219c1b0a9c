import type { JSX } from "preact";
import { seenIn } from "../citations.js";
import type { Listed, ShownFinding } from "../data.js";
import { Evidence, SeverityTag } from "../evidence.js";
import { PlaceLink } from "../links.js";
import { hashOf } from "../route.js";
import { countOf, Text } from "../text.js";
import { Rerun } from "./rerun.js";
import { Section } from "./section.js";

const MOST_NAMED = 5;

interface FindingsProps {
  all: ShownFinding[];
  shown: ShownFinding[];
  conversations: Listed[];
}

export function Findings({ all, shown, conversations }: FindingsProps): JSX.Element {
  const cards = (known: boolean): JSX.Element[] =>
    shown
      .filter((finding) => Boolean(finding.known) === known)
      .map((finding) => <FindingCard key={finding.id} finding={finding} conversations={conversations} />);
  const [fresh, known] = [cards(false), cards(true)];
  const hasKnown = all.some((finding) => finding.known);
  return (
    <>
      <Section id="findings" title={hasKnown ? "New findings" : "Findings"}>
        <p class="dim" role="status">
          {shown.length < all.length
            ? `${shown.length} of ${countOf(all.length, "finding")} match.`
            : fresh.length === 0 && "None."}
        </p>
        {fresh}
      </Section>
      {known.length > 0 && <Section title="Known findings, which the baseline lists">{known}</Section>}
    </>
  );
}

function FindingCard({ finding, conversations }: { finding: ShownFinding; conversations: Listed[] }): JSX.Element {
  const { id, rule, subject, where, severity, known, message, reason, stderr, fix, source, sourceLabel } = finding;
  const { rerun, rerunNeeds, explains } = finding;
  return (
    <details class={`finding ${known ? "known" : severity}`} open={!known && severity !== "note"}>
      <summary id={id}>
        <SeverityTag finding={finding} /> <b>{rule}</b>{" "}
        <span class="dim">
          [{subject}] in {where}
        </span>
      </summary>
      <p>
        <Text>{message}</Text>
      </p>
      {reason && <p class="dim">Known because: {reason}</p>}
      <Evidence finding={finding} />
      {stderr && (
        <pre class="stderr">
          <Text>{stderr.map((line) => `stderr ${line}`).join("\n")}</Text>
        </pre>
      )}
      <dl>
        <dt>Fix</dt>
        <dd>
          <Text>{fix}</Text>
        </dd>
        {source && (
          <>
            <dt>{sourceLabel}</dt>
            <dd>
              <a href={source} rel="noreferrer">
                {source}
              </a>
            </dd>
          </>
        )}
        {explains && (
          <>
            <dt>Covers</dt>
            <dd>{explains.join(", ")}, which saw the same fault</dd>
          </>
        )}
        {finding.conversations.length > 0 && (
          <>
            <dt>Seen in</dt>
            <dd class="wrapped">
              {finding.conversations.slice(0, MOST_NAMED).map((conversation) => (
                <PlaceLink
                  key={conversation}
                  place={{ conversation, event: seenIn(finding, conversation)[0]?.evidence.at(-1)?.event }}
                >
                  {conversations[conversation]?.name}
                </PlaceLink>
              ))}
              {finding.conversations.length > MOST_NAMED && (
                <a href={hashOf({ id: "conversations", filters: { rule } })}>
                  and {finding.conversations.length - MOST_NAMED} more
                </a>
              )}
            </dd>
          </>
        )}
        {rerun && (
          <>
            <dt>Rerun</dt>
            <dd>
              <Rerun line={rerun} />
            </dd>
          </>
        )}
      </dl>
      {rerunNeeds && <p class="dim">{rerunNeeds}</p>}
    </details>
  );
}
