import { defineRule, type Violation } from "../../judge/engine/rule.js";
import { isAdvertisedContent } from "../../protocol/accessors.js";
import { spec } from "../../protocol/sources.js";
import type { ModelCall, Turn } from "../../session/types.js";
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
  // A block's address follows its content among the marks.
  const lost = contents?.find((content) => !holds(content));
  const own = lost ? addresses?.filter((address) => marks[marks.indexOf(address) - 1] === lost) : addresses;
  if (lost && !isMentioned && !own?.some(holds) && contents?.some(holds))
    return { flaw: `has nothing of number ${contents.indexOf(lost) + 1} of the ${counted(sent, "such block")}` };
  if (own?.some(holds) && (kind !== "resource" || !isMentioned))
    return { flaw: "has only its uri, where its content is not to be found" };
  if (media.length > 0) return { flaw: `has ${media.length} of the ${counted(sent, "such block")}` };
  return isMentioned ? "replaced" : { flaw: "has neither its content nor a word about it" };
}

const isWhole = ({ url, sniffedType, isCutShort, mimeType, kind }: PartOutline): boolean =>
  url === undefined
    ? sniffedType !== undefined && !isCutShort && (kind !== "image" || !mimeType || mimeType === sniffedType)
    : /^https:/.test(url);

function flawOf({ url, sniffedType, isCutShort, mimeType, kind }: PartOutline): string {
  if (url !== undefined) return `has ${show(url, 80)} in place of its bytes, which a provider cannot fetch`;
  if (isCutShort) return "has only the start of its bytes";
  return sniffedType
    ? `calls it ${mimeType}, though its bytes are ${sniffedType}`
    : `has bytes that are no ${kind}, as if they had been encoded again`;
}

/** Few clients send these, and an author may mean to do without, so each is a note unless this client does. */
function notesOn({ marks, connection }: Turn, { namesLines }: ModelCall, parts: PartOutline[]): Violation[] {
  if (!isAdvertisedContent(connection.features, "resource")) return [];
  const blobs = marks.filter(({ block }) => block === "blob");
  const hasSignOfBlob = ({ kind, marks: held, mentions }: PartOutline): boolean =>
    kind !== "text" || mentions?.includes("binary") === true || blobs.some(({ mark }) => held?.includes(mark));
  const notes = [
    blobs.length > 0 &&
      !parts.some(hasSignOfBlob) && {
        subject: "blob",
        message:
          "The prompt had an embedded binary resource, but the request to the model has neither its bytes nor a word about it.",
        fix: "Give the model a resource's `blob` as a file or an image, or tell it that there was one which it cannot be shown.",
      },
    namesLines === false && {
      subject: "selection",
      message:
        "The prompt had a selection, whose lines are only in its uri, and the request to the model does not say which they are.",
      fix: "Give the model an embedded resource's uri with its fragment, such as `#L2:3`, beside its text.",
    },
  ];
  const isLoss = ({ subject }: Violation): boolean =>
    subject === "selection" && connection.client.habits.includes("selects-by-uri");
  return notes.flatMap((note) => (note ? { ...note, severity: isLoss(note) ? "warning" : "note" } : []));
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
      if (faults.length === 0) faults.push(...notesOn(turn, request.call, partsOf(ownMessages(request))));
      if (fates.some(([, fate]) => fate === "replaced"))
        context.notExercised("the agent gave its model a notice or a path in place of an attachment, as it may");
      return faults.length > 0 || fates.some(([, fate]) => fate === "arrived") ? faults : undefined;
    }),
});
