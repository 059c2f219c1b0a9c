import type { ComponentChildren, JSX } from "preact";
import type { Overview } from "../data.js";
import { PlaceLink } from "../links.js";
import { findingsMatching } from "../matching.js";
import { type Filters, hashOf } from "../route.js";
import { ConversationList } from "./conversation-list.js";
import { Findings } from "./findings.js";
import { CancelMap } from "./map.js";
import { CancelPlot } from "./plot.js";
import { Rerun } from "./rerun.js";
import { Section } from "./section.js";
import { Exploration, Gaps, Table } from "./tables.js";

/** An earlier report, which may be replaced, is known by how this begins. */
export const titleOf = ({ word, isPartial, agent }: Overview): string =>
  `${word}: ${agent}${isPartial ? " (partial run)" : ""}`;

interface OverviewProps {
  overview: Overview;
  filters: Filters;
  /** What the URL leads to. */
  currentId?: string;
  /** Goes between the verdict and the findings. */
  children: ComponentChildren;
}

export function OverviewPage({ overview, filters, currentId, children }: OverviewProps): JSX.Element {
  const { findings, measurements, exploration, gaps, conversations } = overview;
  const sections = [
    { id: "findings", name: "Findings", isThere: true },
    { id: "cancels", name: "Cancels", isThere: measurements.some(({ trials }) => trials.length > 0) },
    { id: "stops", name: "Stop reasons", isThere: measurements.some(({ stopTable }) => stopTable.rows.length > 0) },
    { id: "exploration", name: "Exploration", isThere: exploration !== undefined },
    { id: "gaps", name: "Not checked", isThere: gaps.some(({ rows }) => rows.length > 0) },
    { id: "conversations", name: "Conversations", isThere: conversations.length > 0 },
  ].filter(({ isThere }) => isThere);
  const matching = new Set(findingsMatching(findings, filters));
  return (
    <>
      <Verdict overview={overview}>
        <nav aria-label="Sections">
          {sections.map(({ id, name }) => (
            <a key={id} href={hashOf({ id, filters })}>
              {name}
            </a>
          ))}
        </nav>
      </Verdict>
      <main>
        {children}
        {overview.isUnfinished && <NextSteps overview={overview} />}
        <Findings
          all={findings}
          shown={findings.filter((finding) => matching.has(finding) || finding.id === currentId)}
          conversations={conversations}
          isSought={Boolean(filters.q || filters.rule)}
        />
        {!overview.isUnfinished && <NextSteps overview={overview} />}
        {overview.clients && (
          <Section title={overview.clients.title}>
            <Table table={overview.clients} />
          </Section>
        )}
        <div id="cancels" tabIndex={-1}>
          {measurements.map((part) => (
            <div key={part.suffix}>
              {part.trials.length > 0 && (
                <Section title={`Cancel latency${part.suffix}`}>
                  <CancelPlot measurements={part} />
                  <Table table={part.cancelTable} isCaptioned />
                </Section>
              )}
              {part.map && (
                <Section title={`Cancel sweep${part.suffix}`}>
                  <CancelMap map={part.map} budgetMs={part.budgetMs} />
                </Section>
              )}
            </div>
          ))}
        </div>
        <div id="stops" tabIndex={-1}>
          {measurements.map(
            ({ stopTable, suffix }) =>
              stopTable.rows.length > 0 && (
                <Section key={suffix} title={`${stopTable.title}${suffix}`}>
                  <Table table={stopTable} />
                </Section>
              ),
          )}
        </div>
        {overview.promptCache.map(({ title, text }) => (
          <Section key={title} title={title}>
            <p>{text}.</p>
          </Section>
        ))}
        {overview.appetite && (
          <Section title="What the agent took">
            <p>{overview.appetite}.</p>
          </Section>
        )}
        {exploration && <Exploration exploration={exploration} />}
        <Gaps gaps={gaps} />
        {conversations.length > 0 && <ConversationList overview={overview} filters={filters} />}
      </main>
    </>
  );
}

function Verdict({ overview, children }: { overview: Overview; children: ComponentChildren }): JSX.Element {
  const { verdict, word, agent, isPartial, reasons, headline, facts } = overview;
  return (
    <header class={`verdict ${verdict}`}>
      <h1 id="verdict" tabIndex={-1}>
        <span class="word">{word}</span> <bdi>{agent}</bdi>
        {isPartial && <span class="tag warning"> partial run</span>}
      </h1>
      <p id="why">{reasons.join(" ")}</p>
      <dl class="run wrapped">
        {facts.map(({ name, value }) => (
          <div key={name}>
            <dt>{name}</dt> <dd>{name === "Command" ? <code>{value}</code> : value}</dd>
          </div>
        ))}
      </dl>
      <div class="contents">
        <p class="dim">{headline}</p>
        {children}
      </div>
    </header>
  );
}

function NextSteps({ overview: { notices, steps, conversations } }: { overview: Overview }): JSX.Element | null {
  if (notices.length + steps.length === 0) return null;
  return (
    <Section id="next" title={steps.length > 0 ? "Next" : "Notices"}>
      {steps.map(({ text, place, command }) => (
        <div key={text}>
          <p>
            {text} {place && <PlaceLink place={place}>{conversations[place.conversation]?.name}</PlaceLink>}
          </p>
          {command && <Rerun line={command} />}
        </div>
      ))}
      {notices.length > 0 && (
        <ul class="notices">
          {notices.map((notice) => (
            <li key={notice}>{notice}</li>
          ))}
        </ul>
      )}
    </Section>
  );
}
