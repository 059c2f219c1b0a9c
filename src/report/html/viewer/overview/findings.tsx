import type { ComponentChildren, JSX } from "preact";
import { useContext } from "preact/hooks";
import { groupBy } from "../../../../support/lists.js";
import { seenIn } from "../citations.js";
import type { Listed, ShownFinding } from "../data.js";
import { Evidence, InChat, SeverityTag } from "../evidence.js";
import { PlaceLink } from "../links.js";
import { hashOf } from "../route.js";
import { countOf, Query, Text } from "../text.js";
import { Diff } from "./diff.js";
import { leftOpen } from "./reading-place.js";
import { Rerun } from "./rerun.js";
import { Section } from "./section.js";

const MOST_NAMED = 5;

interface FindingsProps {
  all: ShownFinding[];
  shown: ShownFinding[];
  conversations: Listed[];
  /** The reader has asked for these findings, so they start open. */
  isSought: boolean;
}

/** A line for each cause, the most harmful first, which opens to its findings. */
export function Findings({ all, shown, conversations, isSought }: FindingsProps): JSX.Element {
  const causesOf = (findings: ShownFinding[]) => [...groupBy(findings, ({ cause }) => cause.place).values()];
  const total = causesOf(all).length;
  const byRule = groupBy(causesOf(shown), ([first]) => first?.rule);
  const lines = (known: boolean): JSX.Element[] =>
    causesOf(shown.filter((finding) => Boolean(finding.known) === known)).map((findings) => (
      <CauseCard
        key={findings[0]?.cause.place}
        findings={findings}
        conversations={conversations}
        startsOpen={isSought || total === 1}
        hasNamesake={byRule.get(findings[0]?.rule)?.length !== 1}
      />
    ));
  const [fresh, known] = [lines(false), lines(true)];
  const hasKnown = all.some((finding) => finding.known);
  return (
    <>
      <Section
        id="findings"
        title={`${hasKnown ? "New findings" : "Findings"}${fresh.length > 1 ? ", the most harmful first" : ""}`}
      >
        <p class="dim" role="status">
          {shown.length < all.length
            ? `${fresh.length + known.length} of ${countOf(total, "finding")} match.`
            : fresh.length === 0 && "None."}
        </p>
        {fresh}
      </Section>
      {known.length > 0 && <Section title="Known findings, which the baseline lists">{known}</Section>}
    </>
  );
}

/** A note is only what was seen, which need not do its rule's harm. */
const gistOf = ({ cause, message }: ShownFinding): string => (cause.severity !== "note" && cause.harm) || message;

interface FoldedProps {
  id: string;
  class: string;
  startsOpen: boolean;
  summary: JSX.Element;
  children: ComponentChildren;
}

function Folded({ id, class: kind, startsOpen, summary, children }: FoldedProps): JSX.Element {
  const remember = ({ currentTarget }: Event): void =>
    void leftOpen.set(id, !(currentTarget as Element).parentElement?.hasAttribute("open"));
  return (
    <details class={`finding ${kind}`} open={leftOpen.get(id) ?? startsOpen}>
      <summary id={id} onClickCapture={remember}>
        {summary}
      </summary>
      {children}
    </details>
  );
}

interface CauseProps {
  findings: ShownFinding[];
  conversations: Listed[];
  startsOpen: boolean;
  /** Another cause goes by the same rule. */
  hasNamesake: boolean;
}

function CauseCard({ findings, conversations, startsOpen, hasNamesake }: CauseProps): JSX.Element {
  const [first, ...others] = findings as [ShownFinding, ...ShownFinding[]];
  const { id, rule, subject, protocolVersion, known, cause } = first;
  const places = new Set(findings.flatMap((finding) => finding.conversations)).size;
  const extent = [others.length > 0 && countOf(findings.length, "case"), places > 1 && countOf(places, "conversation")];
  const tone = known ? "known" : cause.severity;
  const isSought = Boolean(useContext(Query));
  const summary = (
    <>
      <SeverityTag finding={{ ...first, severity: cause.severity }} />{" "}
      <span class="rule">
        <b>
          <Text>{rule}</Text>
        </b>
        {protocolVersion === 2 && <span class="dim"> (v2)</span>}
        {hasNamesake && <span class="dim"> [{subject}]</span>}
      </span>{" "}
      <span class="harm">
        <Text>{gistOf(first)}</Text>
      </span>{" "}
      <span class="extent dim">{extent.filter(Boolean).join(" in ")}</span>
    </>
  );
  return (
    <Folded id={id} class={`cause ${tone}`} startsOpen={startsOpen} summary={summary}>
      <p class="where dim">
        <Text>{`[${subject}] in ${first.where}`}</Text>
      </p>
      <FindingBody finding={first} isFirst conversations={conversations} />
      {others.map((finding) => (
        <Folded
          key={finding.id}
          id={finding.id}
          class={tone}
          startsOpen={isSought}
          summary={
            <>
              <span class="tag dim">also</span>{" "}
              <b>
                <Text>{finding.rule}</Text>
              </b>{" "}
              <span class="dim">
                <Text>{`[${finding.subject}] in ${finding.where}`}</Text>
              </span>
            </>
          }
        >
          <FindingBody finding={finding} isFirst={false} conversations={conversations} />
        </Folded>
      ))}
    </Folded>
  );
}

interface BodyProps {
  finding: ShownFinding;
  /** The first finding of a cause speaks for all of it. */
  isFirst: boolean;
  conversations: Listed[];
}

function FindingBody({ finding, isFirst, conversations }: BodyProps): JSX.Element {
  const { rule, message, reason, stderr, source, sourceLabel, rerun, rerunNeeds, explains } = finding;
  const { harm, fix } = finding.cause;
  return (
    <div class="body">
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
        {isFirst && harm && harm !== gistOf(finding) && (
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
    </div>
  );
}
