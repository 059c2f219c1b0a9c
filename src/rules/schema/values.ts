import { defineRule } from "../../judge/engine/rule.js";
import { toolCallAskedAbout } from "../../protocol/accessors.js";
import { spec } from "../../protocol/sources.js";
import type { AgentMessage } from "../../session/signals.js";
import { dig, isObject, type JsonObject, objectsAt } from "../../support/json.js";
import { show } from "../../support/text.js";
import { locatedIn } from "../located.js";

const ISO_TIME = /^\d{4}-?\d\d-?\d\d(T\d\d(:?\d\d){0,2}([.,]\d+)?(Z|[+-]\d\d(:?\d\d)?)?)?$/i;

const KINDS = {
  line: {
    fits: (value: unknown) => value !== 0,
    due: "lines count from 1",
    fix: "Add 1 to a line number that counts from 0, or leave it out.",
  },
  time: {
    fits: (value: unknown) => ISO_TIME.test(String(value)),
    due: "that is no ISO 8601 time",
    fix: 'Write times as in "2026-01-31T09:30:00Z".',
  },
  base64: {
    fits: (value: unknown) => !/[^A-Za-z0-9+/=\s]/.test(String(value)),
    due: "that is not base64",
    fix: "Send the bytes as plain base64, with no `data:` in front.",
  },
};

type Value = [field: string, kind: keyof typeof KINDS, value: unknown];

function inBlock(block: unknown): Value[] {
  const type = dig(block, "type");
  if (type === "resource") return [["resource.blob", "base64", dig(block, "resource", "blob")]];
  return type === "image" || type === "audio" ? [[`${type}.data`, "base64", dig(block, "data")]] : [];
}

/** The values of an update, or of a permission request's tool call. */
function inUpdate(update: JsonObject): Value[] {
  if (update.sessionUpdate === "session_info_update") return [["updatedAt", "time", update.updatedAt]];
  if (isObject(update.content)) return inBlock(update.content);
  return [
    ...objectsAt(update, "locations").map(({ line }): Value => ["locations[].line", "line", line]),
    ...objectsAt(update, "content").flatMap(({ content }) => inBlock(content)),
  ];
}

function valuesIn({ method, body }: AgentMessage): Value[] {
  if (!isObject(body)) return [];
  if (method === "fs/read_text_file") return [["fs/read_text_file line", "line", body.line]];
  if (method === "session/list")
    return objectsAt(body, "sessions").map(({ updatedAt }) => ["updatedAt", "time", updatedAt]);
  const update =
    method === "session/update" ? body.update : method === "session/request_permission" && toolCallAskedAbout(body);
  return isObject(update) ? inUpdate(update) : [];
}

export default defineRule({
  id: "schema/values",
  severity: "warning",
  summary: "Line numbers count from 1, times are ISO 8601, and binary data is base64",
  harm: "The user is led to the wrong line, or sees a wrong time or a broken image.",
  rank: "misleading",
  fix: "Give the value the form that the schema's description of its field asks for.",
  source: spec("overview#argument-requirements"),
  unexercised: "no valid message held a line number, a time or binary data",
  reportsEveryFault: true,
  create: ({ report, pass }) => ({
    message(message) {
      if (message.problem) return;
      for (const [field, kind, value] of valuesIn(message)) {
        if (value == null) continue;
        const { fits, due, fix } = KINDS[kind];
        if (fits(value)) pass();
        else {
          const fault = { subject: field, message: `${field} is ${show(value, 60)}, but ${due}.`, fix };
          report(locatedIn(message.json, field.replace(/.*[. ]/, ""), value, fault));
        }
      }
    },
  }),
});
