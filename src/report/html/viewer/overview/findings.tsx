import type { JSX } from "preact";
import { groupBy } from "../../../../support/lists.js";
import { seenIn } from "../citations.js";
import type { Listed, ShownFinding } from "../data.js";
import { Evidence, InChat, SeverityTag } from "../evidence.js";
import { PlaceLink } from "../links.js";
import { hashOf } from "../route.js";
import { countOf, Text } from "../text.js";
import { Diff } from "./diff.js";
import { Rerun } from "./rerun.js";
import { Section } from "./section.js";

const MOST_NAMED = 5;

interface FindingsProps {
  all: ShownFinding[];
  shown: ShownFinding[];
  conversations: Listed[];
}

export function Findings({ all, shown, conversations }: FindingsProps): JSX.Element {
  const blocksOf = (findings: ShownFinding[]) => groupBy(findings, ({ cause }) => cause.place);
  const cards = (known: boolean): JSX.Element[] =>
    [...blocksOf(shown.filter((finding) => Boolean(finding.known) === known))].map(([place, findings]) => (
      <div key={place} class="cause">
        {findings.map((finding, index) => (
          <FindingCard key={finding.id} finding={finding} isFirst={index === 0} conversations={conversations} />
        ))}
      </div>
    ));
  const [fresh, known] = [cards(false), cards(true)];
  const hasKnown = all.some((finding) => finding.known);
  return (
    <>
      <Section id="findings" title={hasKnown ? "New findings" : "Findings"}>
        <p class="dim" role="status">
          {shown.length < all.length
            ? `${fresh.length + known.length} of ${countOf(blocksOf(all).size, "finding")} match.`
            : fresh.length === 0 && "None."}
        </p>
        {fresh}
      </Section>
      {known.length > 0 && <Section title="Known findings, which the baseline lists">{known}</Section>}
    </>
  );
}

interface CardProps {
  finding: ShownFinding;
  /** The first card of a block speaks for all of it. */
  isFirst: boolean;
  conversations: Listed[];
}

function FindingCard({ finding, isFirst, conversations }: CardProps): JSX.Element {
  const { id, rule, subject, where, known, message, reason, stderr, source, sourceLabel } = finding;
  const { severity, harm, fix } = finding.cause;
  const { rerun, rerunNeeds, explains } = finding;
  return (
    <details class={`finding ${known ? "known" : severity}`} open={!known && severity !== "note"}>
      <summary id={id}>
        {isFirst ? <SeverityTag finding={{ ...finding, severity }} /> : <span class="tag dim">also</span>} <b>{rule}</b>{" "}
        <span class="dim">
          [{subject}] in {where}
        </span>
      </summary>
      <p>
        <Text>{message}</Text>
      </p>
      {reason && <p class="dim">Known because: {reason}</p>}
      {finding.diff && <Diff lines={finding.diff} />}
      <Evidence finding={finding} />
      <InChat place={finding.inChat} />
      {stderr && (
        <pre class="stderr">
          <Text>{stderr.map((line) => `stderr ${line}`).join("\n")}</Text>
        </pre>
      )}
      <dl>
        {isFirst && harm && (
          <>
            <dt>Harm</dt>
            <dd>
              <Text>{harm}</Text>
            </dd>
          </>
        )}
        {isFirst && (
          <>
            <dt>Fix</dt>
            <dd>
              <Text>{fix}</Text>
            </dd>
          </>
        )}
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
