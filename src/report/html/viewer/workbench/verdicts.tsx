// How the turns ended, and what the rules have found.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { groupBy } from "../../../../support/lists.js";
import { seenIn } from "../citations.js";
import type { ShownFinding } from "../data.js";
import { Evidence, SeverityTag } from "../evidence.js";
import { PlaceLink } from "../links.js";
import { countOf, Text } from "../text.js";
import { Folded } from "./controls.js";
import { type Judged, type JudgedTurn, NO_COMMAND, type Talk } from "./data.js";
import { useServer } from "./live.js";

function TurnCard({ turn, talk, judged }: { turn: JudgedTurn; talk: Talk; judged: Judged }): JSX.Element {
  const { number, ending, tone, why, times, event, isEarlier } = turn;
  const cite = [...judged.findings, ...judged.earlier].filter(({ id }) => turn.findings.includes(id));
  const server = useServer();
  const unjudged = talk.unjudged[number];
  const blame = cite.find(({ severity }) => severity !== "note")?.severity ?? (unjudged?.isLeft && "warning");
  return (
    <div class={`finding ending ${tone === "pass" && blame ? blame : tone}`} data-turn={number}>
      <p>
        <PlaceLink place={{ conversation: 0, event }}>Turn {number}</PlaceLink> <span class="dim">ended with</span>{" "}
        <b class="stop-reason">
          <Text>{ending}</Text>
        </b>{" "}
        <Text>{why}</Text> {isEarlier && <span class="dim">(before the last Reload)</span>}{" "}
        {talk.savable.some((own) => own.number === number) && (
          <button
            type="button"
            class="again"
            title="Play this turn as you led it, in a new process"
            onClick={() => server.act("repeat", { turn: number })}
          >
            Do it again
          </button>
        )}
      </p>
      {times.length > 0 && (
        <dl class="times">
          {times.map(({ what, words, isWrong }) => (
            <div key={what} class={isWrong ? "fail" : undefined}>
              <dt>{what}</dt>
              <dd>{unjudged && words === NO_COMMAND ? "see below" : words}</dd>
            </div>
          ))}
        </dl>
      )}
      {unjudged && (
        <p>
          <Text>{unjudged.words}</Text>
        </p>
      )}
    </div>
  );
}

function FindingCard({ block, isOpen }: { block: ShownFinding[]; isOpen: boolean }): JSX.Element {
  const [first] = block as [ShownFinding];
  const { severity, harm, fix } = first.cause;
  return (
    <details class={`finding ${first.known ? "known" : severity}`} open={isOpen && severity !== "note" && !first.known}>
      <summary>
        <SeverityTag finding={{ ...first, severity }} /> <b>{first.rule}</b> <Text>{harm}</Text>{" "}
        <span class="dim">
          <Text>{`[${first.subject}]`}</Text>
        </span>
      </summary>
      {block.map((finding) => {
        // The latest time is the one that the reader has just brought about.
        const latest = seenIn(finding, 0).at(-1) ?? finding;
        return (
          <div key={finding.id} id={finding.id} tabIndex={-1}>
            <p>
              {finding !== first && <b>{finding.rule} </b>}
              <Text>{latest.message}</Text> {finding.count > 1 && <span class="dim">({finding.count} times)</span>}{" "}
              {finding.source && (
                <a href={finding.source} target="_blank" rel="noreferrer">
                  {finding.keyword ? "What the spec says" : "More on this"}
                </a>
              )}
            </p>
            {finding === first && (
              <p>
                <b>Fix</b> <Text>{fix}</Text>
              </p>
            )}
            <Evidence finding={latest} />
          </div>
        );
      })}
    </details>
  );
}

const cardsOf = (findings: ShownFinding[], isOpen: boolean): JSX.Element[] =>
  [...groupBy(findings, ({ cause }) => cause.place).values()].map((block) => (
    <FindingCard key={`${block[0]?.rule} ${block[0]?.subject}`} block={block} isOpen={isOpen} />
  ));

export function Verdicts({ judged, talk }: { judged: Judged; talk: Talk }): JSX.Element {
  const { turns, findings, earlier } = judged;
  const [cards, old] = [cardsOf(findings, true), cardsOf(earlier, false)];
  const [isLarge, setLarge] = useState(false);
  const last = turns.at(-1);
  const since = judged.hasReloaded ? " since the last Reload" : "";
  const card = (turn: JudgedTurn): JSX.Element => <TurnCard key={turn.number} {...{ turn, talk, judged }} />;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes the focus so that the keyboard can scroll it.
    <section class="verdicts" aria-label="Findings" tabIndex={0} data-large={isLarge || undefined}>
      <div role="status">{last && card(last)}</div>
      {cards.length + old.length > 0 && (
        <button type="button" class="again enlarge" onClick={() => setLarge(!isLarge)}>
          {isLarge ? "Less room" : "More room"}
        </button>
      )}
      <h2>{cards.length > 0 ? `${countOf(cards.length, "finding")}${since}` : `No findings${since || " so far"}`}</h2>
      {cards}
      {old.length > 0 && (
        <details>
          <summary>{countOf(old.length, "finding")} from before the last Reload</summary>
          {old}
        </details>
      )}
      {turns.length > 1 && (
        <Folded title={countOf(turns.length - 1, "earlier turn")}>{turns.slice(0, -1).reverse().map(card)}</Folded>
      )}
    </section>
  );
}
