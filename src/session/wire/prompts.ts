import { modelOptionOf, optionIdOf } from "../../protocol/accessors.js";
import { asString, type JsonObject, objectsAt, stringAt } from "../../support/json.js";
import { clip } from "../../support/text.js";
import { marksIn } from "../../trace/marks.js";
import type { ObservedSession, PromptMark, Turn } from "../types.js";

const LINKS_KEPT = 5;
const BLOCKS_KEPT = 20;
const OPTIONS_KEPT = 30;
export const PROMPT_KEPT = 500;

type PromptFacts = Pick<
  Turn,
  "prompt" | "attachments" | "links" | "hasMeta" | "marks" | "blocks" | "command" | "modelOption" | "mode" | "choices"
>;

const typeOf = (block: JsonObject): string => clip(stringAt(block, "type") ?? "text", 40);

const chosenIn = ({ currentValue }: JsonObject): string =>
  typeof currentValue === "boolean" ? String(currentValue) : clip(asString(currentValue));

/** What is remembered of the params of a session/prompt. */
export function factsOfPrompt(params: JsonObject, { commands, settings, mode }: ObservedSession): PromptFacts {
  const blocks = objectsAt(params, "prompt");
  const prompt = clip(blocks.map((block) => stringAt(block, "text") ?? "").join(""), PROMPT_KEPT);
  const command = /^\/(\S+)/.exec(prompt)?.[1];
  return {
    prompt,
    attachments: [...new Set(blocks.map(typeOf))].filter((type) => type !== "text"),
    links: blocks
      .filter(({ type }) => type === "resource_link")
      .slice(0, LINKS_KEPT)
      .map((block) => clip(stringAt(block, "uri") ?? "")),
    hasMeta: params._meta != null,
    marks: blocks.flatMap(marksOfBlock).slice(0, BLOCKS_KEPT),
    blocks: blocks.slice(0, BLOCKS_KEPT).map(typeOf),
    command: commands?.find((name) => name === command),
    modelOption: stringAt(modelOptionOf(settings), "currentValue"),
    mode,
    choices: Object.fromEntries(
      objectsAt(settings, "configOptions")
        .slice(0, OPTIONS_KEPT)
        .map((option) => [clip(asString(optionIdOf(option))), chosenIn(option)]),
    ),
  };
}

function marksOfBlock(block: JsonObject): PromptMark[] {
  const marksAt = (field: string, isAddress: boolean): PromptMark[] =>
    marksIn(stringAt(block, field) ?? stringAt(block, "resource", field)).map((mark) => ({
      mark,
      block: stringAt(block, "resource", "blob") === undefined ? typeOf(block) : "blob",
      isAddress,
    }));
  return [...marksAt("text", false), ...marksAt("uri", true)];
}
