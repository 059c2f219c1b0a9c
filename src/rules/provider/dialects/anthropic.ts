import { show } from "../../../support/text.js";
import { duplicateTools, missingField, rootIsNoObject, wrongNames, wrongSchemas } from "../declarations.js";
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
import type { Check, Flaw, MessageSubject, PairingSubject, Provider, RequestSubject } from "../types.js";

const MOST_CACHE_MARKS = 4;
const LEAST_THINKING_BUDGET = 1024;
const IMAGE_TYPES = /^image\/(jpeg|png|gif|webp)$/;
/** Claude up to 4.5. */
const TAKES_PREFILL = /claude-(3|[a-z]+-4([-.][0-5])?(?![-.]?\d{1,2}\b))/;
const UNANSWERED = "`tool_use` ids were found without `tool_result` blocks immediately after";
const UNEXPECTED = "unexpected `tool_use_id` found in `tool_result` blocks";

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
  ];
  if (Number(form?.cacheMarks) > MOST_CACHE_MARKS)
    flaws.push(flawAt(WHOLE_REQUEST, "too-many-cache-marks", `${form?.cacheMarks} blocks have \`cache_control\``));
  if (prefill?.parts.at(-1)?.kind === "text" && partsIn([prefill], "call").length === 0 && !TAKES_PREFILL.test(model))
    flaws.push(
      flawAt(prefill, "ends-with-assistant", `${prefill.place} comes last`, {
        severity: "note",
        outcome: 'Claude from 4.6 on would refuse it: "does not support assistant message prefill".',
      }),
    );
  return flaws;
};

const requestForm: Check<RequestSubject> = (sent) => {
  const { tools, history, form } = sent;
  const flaws = [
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
  ];
  if (form?.thinking === "enabled" && Number(form.thinkingBudget) < LEAST_THINKING_BUDGET)
    flaws.push(flawAt(WHOLE_REQUEST, "thinking-budget", `\`budget_tokens\` is ${form.thinkingBudget}`));
  return flaws;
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
  pairing({ history }) {
    const turns = turnsOf(history);
    const rounds = roundsOf(turns);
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
