import type { JSX } from "preact";
import type { GapTable, LinkedTable, Overview } from "../data.js";
import { PlaceLink } from "../links.js";
import { WASHES } from "./marks.js";
import { Section } from "./section.js";

/** On a narrow screen each row is a block, whose cells are named by `data-label`. */
export function Table({ table, isCaptioned }: { table: LinkedTable; isCaptioned?: boolean }): JSX.Element {
  const { title, head, rows, footnote } = table;
  return (
    <>
      <table>
        {isCaptioned && <caption>{title}</caption>}
        <thead>
          <tr>
            {head.map((name) => (
              <th key={name} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ id, place, cells: [first, ...rest], flag }) => (
            <tr key={id} class={flag && WASHES[flag.tone]}>
              <th scope="row">
                {flag?.name && <span class={`tag ${flag.tone}`}>{flag.name}</span>}{" "}
                <PlaceLink id={id} place={place}>
                  {first}
                </PlaceLink>
              </th>
              {rest.map((cell, index) => (
                <td key={head[index + 1]} data-label={head[index + 1]}>
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {footnote && <p class="dim">{footnote}</p>}
    </>
  );
}

export function Gaps({ gaps }: { gaps: GapTable[] }): JSX.Element {
  return (
    <div id="gaps" tabIndex={-1}>
      {gaps
        .filter(({ rows }) => rows.length > 0)
        .map(({ title, rows }) => (
          <Section key={title} title={title}>
            <details open={rows.some(({ items }) => items[0]?.place)}>
              <summary>{rows.reduce((sum, { items }) => sum + items.length, 0)} in all, by reason</summary>
              <dl class="gaps">
                {rows.map(({ reason, items }) => (
                  <div key={reason}>
                    <dt class="wrapped">
                      {items.map(({ id, place, name }) => (
                        <PlaceLink key={id} id={id} place={place}>
                          {name}
                        </PlaceLink>
                      ))}
                    </dt>
                    <dd>{reason}</dd>
                  </div>
                ))}
              </dl>
            </details>
          </Section>
        ))}
    </div>
  );
}

export function Exploration({ exploration }: { exploration: NonNullable<Overview["exploration"]> }): JSX.Element {
  return (
    <Section id="exploration" title={exploration.title}>
      <p>{exploration.covered}</p>
      {exploration.found.map(({ id, place, title, remark, text }) => (
        <div key={id}>
          <h3>
            <PlaceLink id={id} place={place}>
              {title}
            </PlaceLink>{" "}
            <span class="dim">{remark}</span>
          </h3>
          <pre class="box">{text}</pre>
        </div>
      ))}
    </Section>
  );
}
