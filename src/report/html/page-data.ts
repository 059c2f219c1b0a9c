import type { Report } from "../../judge/results.js";
import { labelOf } from "../../protocol/versions.js";
import { mapStrings } from "../../support/json.js";
import { groupBy } from "../../support/lists.js";
import { backLinksOf } from "../../viewer/back-links.js";
import { citedIn } from "../../viewer/citations.js";
import type { Overview, PageData } from "../../viewer/data.js";
import { visible } from "../../viewer/visible.js";
import type { Occasion } from "../next-steps.js";
import { allowancesOf } from "./allowance.js";
import { overviewOf } from "./overview.js";
import type { EventLog, EventSpool } from "./spool.js";
import { NO_TRANSCRIPT, transcriptOf } from "./transcript.js";

export function pageDataOf(report: Report, occasion: Occasion, spool: EventSpool): PageData {
  const overview = overviewOf(report, occasion);
  const links = groupBy(backLinksOf(overview), ({ place }) => place.conversation);
  const conversations = logsOf(report, spool).map((log, index) => {
    const citing = [...citedIn(overview.findings, index)];
    const cited = new Map(citing.map(([event, findings]) => [event, findings.flatMap(({ fields = [] }) => fields)]));
    const linked = links.get(index)?.flatMap(({ place }) => place.event ?? []) ?? [];
    return { log, cited, linked, weight: log?.weight ?? 0, isCited: cited.size > 0 };
  });
  const allowances = allowancesOf(conversations);
  return {
    overview: mapStrings(overview, visible) as Overview,
    transcripts: conversations.map(({ log, cited, linked }, index) =>
      log ? transcriptOf(spool, log, { cited, linked, allowance: allowances[index] ?? 0 }) : NO_TRANSCRIPT,
    ),
  };
}

/** A recording is kept under its path, whatever version it turns out to have. */
function logsOf({ scenarios }: Report, { logs }: EventSpool): (EventLog | undefined)[] {
  return scenarios.map(({ id, protocolVersion }) => logs.get(labelOf(id, protocolVersion)) ?? logs.get(id));
}
