// From the types of @anthropic-ai/sdk, Anthropic's notes on errors and caching (anthropics/skills, skills/claude-api/shared)
// and the errors in anthropics/anthropic-sdk-typescript#653, anthropics/claude-code#59812, home-assistant/core#175637
// and twentyhq/twenty#26217.
import { claudeModel, thinksAdaptively } from "../../../support/claude-models.js";
import { show } from "../../../support/text.js";
import type { Form } from "../../../trace/outline.js";
import {
  duplicateTools,
  missingField,
  rootIsNoObject,
  unknownRoles,
  wrongNames,
  wrongSchemas,
} from "../declarations.js";
import {
  emptyErrorResults,
  emptyMessage,
  emptyTexts,
  flawAt,
  WHOLE_REQUEST,
  wrongArguments,
  wrongIds,
} from "../flaws.js";
import { merged, named, type PlacedMessage, partsIn } from "../history.js";
import { duplicateIds, duplicateResults, pairingFlaw, roundsOf, unpaired } from "../pairing.js";
import { thinkingFlaws } from "../thinking.js";
import type { Check, Flaw, MessageSubject, PairingSubject, Provider, RequestSubject, Sent } from "../types.js";

const MOST_CACHE_MARKS = 4;
const LEAST_THINKING_BUDGET = 1024;
const IMAGE_TYPES = /^image\/(jpeg|png|gif|webp)$/;
const UNANSWERED = "`tool_use` ids were found without `tool_result` blocks immediately after";
const UNEXPECTED = "unexpected `tool_use_id` found in `tool_result` blocks";

function isClaudeBefore(limit: number, model: string): boolean {
  const { version } = claudeModel(model);
  return version > 0 && version < limit;
}

/** The API makes one turn of neighbouring messages that have one role. */
const turnsOf = (history: PlacedMessage[]): PlacedMessage[] =>
  merged(
    history.filter(({ role }) => role !== "system"),
    "user",
    "assistant",
  );

function resultsAfterText({ parts }: PlacedMessage): Flaw<PairingSubject>[] {
  const textAt = parts.findIndex(({ kind }) => kind === "text");
  return parts
    .filter(({ kind }, index) => kind === "result" && textAt >= 0 && index > textAt)
    .map((result) => pairingFlaw(result, "misplaced-result", `${named(result)} comes after text in the user's turn`));
}

/** Newer models take a system message after the user's, if it comes last or before the assistant's. */
function misplacedSystem(history: PlacedMessage[], model: string): Flaw<MessageSubject>[] {
  return merged(history, "system").flatMap((message, index, all) => {
    if (message.role !== "system" || message.parts.length === 0 || message.form.role) return [];
    const flaw = (what: string, more = {}): Flaw<MessageSubject> =>
      flawAt(message, "misplaced-system", `${message.place} ${what}`, more);
    if (index === 0) return flaw("comes first");
    if (isClaudeBefore(4.8, model))
      return flaw(`is sent to ${show(model)}`, { words: "role 'system' is not supported on this model" });
    const [before, after] = [all[index - 1], all[index + 1]];
    if (after?.role !== "user" && (before?.role === "user" || before?.parts.at(-1)?.kind === "other")) return [];
    return flaw(after?.role === "user" ? "comes before a message of the user's" : "follows no message of the user's", {
      severity: "note",
      outcome:
        "Anthropic's documents allow one only after a message of the user's, and last or before the assistant's.",
    });
  });
}

function cacheFlaws(form: Form = {}): Flaw<MessageSubject>[] {
  const flaws: Flaw<MessageSubject>[] = [];
  if (Number(form.cacheMarks) > MOST_CACHE_MARKS)
    flaws.push(flawAt(WHOLE_REQUEST, "too-many-cache-marks", `${form.cacheMarks} blocks have \`cache_control\``));
  if (form.longCacheLater)
    flaws.push(
      flawAt(WHOLE_REQUEST, "cache-mark-order", "a `cache_control` of an hour follows one of five minutes", {
        words: "a ttl='1h' cache_control block must not come after a ttl='5m' cache_control block",
      }),
    );
  else if (form.twoCacheLives)
    flaws.push(
      flawAt(
        WHOLE_REQUEST,
        "cache-mark-order",
        "the last block's `cache_control` has another `ttl` than the request's",
      ),
    );
  return flaws;
}

function parameterFlaws({ form = {}, model }: Sent): Flaw<RequestSubject>[] {
  const hasBudget = form.thinking === "enabled";
  if (thinksAdaptively(model)) {
    const removed = form.sampling ?? (hasBudget ? "budget_tokens" : undefined);
    return removed ? [flawAt(WHOLE_REQUEST, "removed-parameter", `\`${removed}\` is set for ${show(model)}`)] : [];
  }
  if (!hasBudget || !(form.budgetOverLimit || Number(form.thinkingBudget) < LEAST_THINKING_BUDGET)) return [];
  const against = form.budgetOverLimit ? ", which is not below `max_tokens`" : "";
  return [flawAt(WHOLE_REQUEST, "thinking-budget", `\`budget_tokens\` is ${form.thinkingBudget}${against}`)];
}

const messageForm: Check<MessageSubject> = ({ history, form, model }) => {
  const turns = turnsOf(history);
  const prefill = history.at(-1)?.role === "assistant" ? turns.pop() : undefined;
  const flaws = [
    ...turns
      .filter(({ parts }) => parts.length === 0)
      // Some of the newest models are reported to take an empty message of the assistant's.
      .map((turn) => ({
        ...emptyMessage(turn),
        severity: turn.role === "assistant" ? ("warning" as const) : undefined,
      })),
    ...emptyTexts(turns, "text content blocks must contain non-whitespace text"),
    ...emptyErrorResults(history),
    ...wrongIds(history, /^[a-zA-Z0-9_-]+$/),
    ...wrongArguments(partsIn(history, "call"), "an object"),
    ...misplacedSystem(history, model),
    ...cacheFlaws(form),
  ];
  if (prefill?.parts.at(-1)?.kind === "text" && partsIn([prefill], "call").length === 0 && !isClaudeBefore(4.6, model))
    flaws.push(
      flawAt(prefill, "ends-with-assistant", `${prefill.place} comes last`, {
        severity: "note",
        outcome: 'Claude from 4.6 on would refuse it: "does not support assistant message prefill".',
      }),
    );
  return flaws;
};

const requestForm: Check<RequestSubject> = (sent) => {
  const { tools, history } = sent;
  return [
    ...missingField(sent),
    ...wrongNames(tools, /^[a-zA-Z0-9_-]{1,128}$/),
    ...duplicateTools(tools),
    ...wrongSchemas(tools, {
      rootCombinator: [(keyword) => `has \`${keyword}\` at the root of its schema`],
      rootType: [rootIsNoObject],
      notDraft2020: [(at) => `has a schema that is not JSON Schema 2020-12 at ${at}`],
    }),
    ...partsIn(history, "image")
      .filter(({ length, mimeType = "" }) => length > 0 && !IMAGE_TYPES.test(mimeType))
      .map((image) => flawAt(image, "image-type", `${image.place} has an image of type ${show(image.mimeType ?? "")}`)),
    ...unknownRoles(history),
    ...parameterFlaws(sent),
  ];
};

export const anthropic: Provider = {
  name: "Anthropic",
  list: "messages",
  words: {
    "unanswered-call": UNANSWERED,
    "misplaced-result": UNANSWERED,
    "orphan-result": UNEXPECTED,
    "mismatched-id": UNEXPECTED,
    "duplicate-id": "`tool_use` ids must be unique",
    "duplicate-result": "each tool_use must have a single result",
    "empty-message": "all messages must have non-empty content except for the optional final assistant message",
    "empty-text": "text content blocks must be non-empty",
    "empty-error-result": "content cannot be empty if `is_error` is true",
    "invalid-id": "String should match pattern",
    "too-many-cache-marks": "A maximum of 4 blocks with cache_control may be provided",
    "changed-signature": "Invalid `signature` in `thinking` block",
    "tool-name": "String should match pattern",
    "duplicate-tool": "Tool names must be unique",
  },
  pairing({ history, form }) {
    const turns = turnsOf(history);
    // The first results of a thread that is not known answer calls that are not known.
    const rounds = roundsOf(turns).slice(form?.partial ? 1 : 0);
    return [
      ...duplicateIds(partsIn(history, "call")),
      ...unpaired(rounds),
      ...duplicateResults(rounds),
      ...turns.flatMap(resultsAfterText),
    ];
  },
  messageForm,
  signatures: thinkingFlaws,
  requestForm,
};
