import type { Report } from "../../judge/results.js";
import { mapStrings } from "../../support/json.js";
import { groupBy } from "../../support/lists.js";
import type { RenderOptions } from "../next-steps.js";
import { allowancesOf } from "./allowance.js";
import { NO_TRANSCRIPT, transcriptOf } from "./event-rows.js";
import { overviewOf } from "./overview.js";
import { isWithin } from "./sightings.js";
import type { EventSpool } from "./spool.js";
import { backLinksOf } from "./viewer/back-links.js";
import { placeInChat } from "./viewer/chat/cited.js";
import { citedIn } from "./viewer/citations.js";
import type { Overview, PageData } from "./viewer/data.js";
import { visible } from "./viewer/visible.js";

export function pageDataOf(report: Report, options: RenderOptions, spool: EventSpool): PageData {
  const logs = report.scenarios.map((scenario) => spool.logOf(scenario));
  const overview = overviewOf(report, options, logs);
  const links = groupBy(backLinksOf(overview), ({ place }) => place.conversation);
  const conversations = logs.map((log, index) => {
    const citing = [...citedIn(overview.findings, index)];
    const cited = new Map(citing.map(([event, findings]) => [event, findings.flatMap(({ fields = [] }) => fields)]));
    const evidence = overview.findings.flatMap((finding) =>
      finding.conversations[0] === index ? finding.evidence : [],
    );
    const places = links.get(index)?.map(({ place }) => place) ?? [];
    const linked = [...evidence, ...places].flatMap(({ event }) => event ?? []);
    return { log, cited, linked, weight: log?.weight ?? 0, isCited: evidence.length > 0 };
  });
  const allowances = allowancesOf(conversations);
  const transcripts = conversations.map(({ log, cited, linked }, index) =>
    log ? transcriptOf(spool, log, { cited, linked, allowance: allowances[index] ?? 0 }) : NO_TRANSCRIPT,
  );
  const isKept = isWithin(transcripts);
  for (const finding of overview.findings) finding.sightings = finding.sightings.filter(isKept);
  for (const finding of overview.findings)
    finding.inChat = placeInChat(finding, transcripts[finding.conversations[0] ?? -1]?.chats);
  return { overview: mapStrings(overview, visible) as Overview, transcripts };
}
