import { defineRule } from "../../judge/engine/rule.js";
import { bodyNameOf, pointerOf } from "../../protocol/pointers.js";
import { specV2 } from "../../protocol/sources.js";
import { dig, isObject } from "../../support/json.js";
import { show } from "../../support/text.js";

const META_PATHS = [["_meta"], ["update", "_meta"]];
const PREFIXED = /^[a-z][\w-]*(\.[\w-]+)+\//i;

const TRACE_KEYS = new Map([
  ["traceparent", /^[\da-f]{2}-[\da-f]{32}-[\da-f]{16}-[\da-f]{2}/],
  ["tracestate", /^$|=/],
  ["baggage", /^$|=/],
]);

export default defineRule({
  id: "schema/meta-keys",
  severity: "note",
  protocolVersion: 2,
  summary: "Keys in _meta start with a domain name, and trace keys have the W3C form",
  harm: "The key may clash with another program's, or be misread.",
  rank: "cosmetic",
  fix: 'Start each key of your own with a reversed domain name and a slash, as in "com.example/quota".',
  source: specV2("extensibility"),
  unexercised: "the agent sent no key in the _meta of a result, of params or of an update",
  reportsEveryFault: true,
  create: ({ report, pass }) => ({
    message({ kind, method, body }) {
      for (const path of META_PATHS) {
        const meta = dig(body, ...path);
        for (const [key, value] of isObject(meta) ? Object.entries(meta) : []) {
          const fields = [pointerOf([bodyNameOf(kind), ...path, key])];
          const form = TRACE_KEYS.get(key);
          if (form ? value === null || (typeof value === "string" && form.test(value)) : PREFIXED.test(key)) pass();
          else if (!form)
            report({ subject: "prefix", fields, message: `In ${method}, the _meta key ${show(key)} has no prefix.` });
          else
            report({
              subject: key,
              fields,
              severity: "error",
              keyword: "MUST",
              message: `In ${method}, _meta.${key} is ${show(value)}, which is not of the W3C's form.`,
              fix: `Keep ${key} for W3C trace context, as a string, and give anything else a key of your own.`,
            });
        }
      }
    },
  }),
});
