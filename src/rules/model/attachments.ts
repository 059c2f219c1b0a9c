import { defineRule, type Violation } from "../../judge/engine/rule.js";
import { isAdvertisedContent } from "../../protocol/accessors.js";
import { spec } from "../../protocol/sources.js";
import type { Turn } from "../../session/types.js";
import { counted, show } from "../../support/text.js";
import type { PartOutline } from "../../trace/outline.js";
import { judgingTurnRequests, ownMessages, partsOf } from "./requests.js";

const KINDS = ["resource", "image", "audio"] as const;
const FIX_FOR_MEDIA =
  "Give the model the block's `data`, as base64 with its mimeType, for every such block and whether or not it has a `uri`.";

/** What is wrong, as the end of a sentence about the request. `replaced`: a notice or a path stands in for it, as it may. */
type Fate = { flaw: string } | "arrived" | "replaced" | undefined;

function fateOf(kind: (typeof KINDS)[number], { marks, blocks }: Turn, parts: PartOutline[]): Fate {
  const holds = ({ mark }: { mark: string }): boolean => parts.some((part) => part.marks?.includes(mark));
  const [addresses, contents] = [true, false].map((wanted) =>
    marks.filter(({ block, isAddress }) => block === kind && isAddress === wanted),
  );
  const media = parts.filter((part) => part.kind === kind);
  const sent = blocks.filter((block) => block === kind).length;
  if (kind === "resource" && !contents?.length) return undefined;
  if (kind === "resource" ? contents?.every(holds) : media.filter(isWhole).length >= sent) return "arrived";
  const broken = media.find((part) => !isWhole(part));
  if (broken) return { flaw: flawOf(broken) };
  const isMentioned = parts.some(({ mentions }) => mentions?.includes(kind));
  if (addresses?.some(holds) && (kind !== "resource" || !isMentioned))
    return { flaw: "has only its uri, where its content is not to be found" };
  if (media.length > 0) return { flaw: `has ${media.length} of the ${counted(sent, "such block")}` };
  return isMentioned ? "replaced" : { flaw: "has neither its content nor a word about it" };
}

const isWhole = ({ url, sniffedType, mimeType, kind }: PartOutline): boolean =>
  url === undefined
    ? sniffedType !== undefined && (kind !== "image" || !mimeType || mimeType === sniffedType)
    : /^https:/.test(url);

function flawOf({ url, sniffedType, mimeType, kind }: PartOutline): string {
  if (url !== undefined) return `has ${show(url, 80)} in place of its bytes, which a provider cannot fetch`;
  return sniffedType
    ? `calls it ${mimeType}, though its bytes are ${sniffedType}`
    : `has bytes that are no ${kind}, as if they had been encoded again`;
}

export default defineRule({
  id: "model/attachments",
  severity: "warning",
  summary: "An embedded file, an image or audio reaches the model, where the agent advertises its kind",
  harm: "The model answers without the file, image or sound that the user attached.",
  rank: "misleading",
  fix: "Give the model the `text` of an embedded resource. It may differ from the file on disk, as in an editor with unsaved changes.",
  source: spec("content"),
  needsModel: true,
  unexercised: "no advertised attachment was looked for in a request to the model",
  create: (context) =>
    judgingTurnRequests(context, (request, turn) => {
      const capabilities = turn.connection.features;
      // An agent may leave media out of later rounds, to save tokens.
      if (turn.modelCalls.some(({ calls }) => calls && request.call.calls !== calls)) return undefined;
      const fates = KINDS.filter(
        (kind) => turn.attachments.includes(kind) && isAdvertisedContent(capabilities, kind),
      ).map((kind) => [kind, fateOf(kind, turn, partsOf(ownMessages(request)))] as const);
      const faults = fates.flatMap(([kind, fate]): Violation[] =>
        typeof fate === "object"
          ? [
              {
                subject: kind,
                message: `The prompt had a block of type ${show(kind)}, but the request to the model ${fate.flaw}.`,
                fix: kind === "resource" ? undefined : FIX_FOR_MEDIA,
              },
            ]
          : [],
      );
      if (fates.some(([, fate]) => fate === "replaced"))
        context.notExercised("the agent gave its model a notice or a path in place of an attachment, as it may");
      return faults.length > 0 || fates.some(([, fate]) => fate === "arrived") ? faults : undefined;
    }),
});
