import { titlesOf } from "../client/profiles/index.js";
import type { Finding, Report } from "../judge/results.js";
import { listed } from "../support/text.js";

/** Such as "only in Zed and acpx". Nothing for a finding that all the run's clients have. */
export const onlyIn = ({ clients }: Pick<Finding, "clients">): string | undefined =>
  clients && `only in ${listed(titlesOf(clients))}`;

/** It has no rows where only Desktop was played. */
export function clientTable({ clients = [] }: Report): { title: string; head: string[]; rows: string[][] } {
  const hasKnown = clients.some(({ known }) => known > 0);
  return {
    title: "Clients",
    head: ["client", "verdict", "errors", "warnings", ...(hasKnown ? ["known"] : []), "scenarios run", "stands for"],
    rows: clients.map(({ title, verdict, errors, warnings, known, scenarios, standsFor }) =>
      [title, verdict, errors, warnings, ...(hasKnown ? [known] : []), scenarios, standsFor].map(String),
    ),
  };
}
