// From the types of openai, OpenAI's OpenAPI document, and quoted errors such as that in vercel/ai#7543.
import { groupBy } from "../../../support/lists.js";
import { show } from "../../../support/text.js";
import { OPENAI_SCHEMA_FLAWS, wrongNames, wrongSchemas } from "../declarations.js";
import { flawAt, wrongArguments, wrongContent, wrongIds } from "../flaws.js";
import { named, type PlacedMessage, partsIn } from "../history.js";
import { pairingFlaw, unpaired } from "../pairing.js";
import type { Check, Flaw, MessageSubject, PairingSubject, Provider, Sent, SignatureSubject } from "../types.js";

const LONGEST_OUTPUT = 10_485_760;
const NO_CALL = "No tool call found for function call output";
/** The scripted model reasons under any name, but these never do. */
const NEVER_REASONS = /gpt-[34]/;
const ONLY_IF_IT_REASONS = { severity: "note", outcome: "OpenAI would refuse it from a model that reasons." } as const;

/** Other kinds of call and output have a `type`, and shapes of their own. */
const functionItems = (history: PlacedMessage[]): PlacedMessage[] => history.filter(({ form }) => !form.type);
const isReasoning = ({ parts }: PlacedMessage): boolean => parts[0]?.kind === "reasoning";

/** The history starts with, or refers to, something that the scripted model does not have. */
const isPartial = ({ form, history }: Sent): boolean =>
  form?.partial === true || history.some((item) => item.form.unknownItem);

const pairing: Check<PairingSubject> = (sent) => {
  const { history } = sent;
  const duplicates = [...groupBy(history, ({ form }) => form.itemId)].flatMap(([id, [first, second]]) =>
    id && second
      ? flawAt(
          { place: String(id), pointer: second.pointer },
          "duplicate-id",
          `${second.place} has the id ${show(id)} of ${first?.place}`,
        )
      : [],
  );
  const [calls, results] = [partsIn(history, "call"), partsIn(history, "result")];
  const [called, answered] = [new Set(calls.map(({ id }) => id)), new Set(results.map(({ id }) => id))];
  const paired = history.filter(({ form }) => !form.type || String(form.type).startsWith("custom_tool_call"));
  const mayLackCalls = isPartial(sent);
  const round = {
    calls: partsIn(paired, "call").filter(({ id, form }) => !id || !(answered.has(id) || form?.unfinished)),
    results: partsIn(paired, "result").filter(({ id }) => !id || !(called.has(id) || mayLackCalls)),
  };
  return [...duplicates, ...unpaired([round]), ...earlyResults(history, called)];
};

function earlyResults(history: PlacedMessage[], called: Set<string | undefined>): Flaw<PairingSubject>[] {
  const ahead = new Set(called);
  return partsIn(history, "call", "result").flatMap((part) => {
    if (part.kind === "call") ahead.delete(part.id);
    return part.id && ahead.has(part.id)
      ? pairingFlaw(part, "misplaced-result", `${named(part)} comes before its call`)
      : [];
  });
}

function itemFlaw(item: PlacedMessage): Flaw<MessageSubject> | [] {
  const {
    role,
    form,
    place,
    parts: [part],
  } = item;
  const type = String(form.oddPart);
  const foreignTypes = role === "assistant" ? /^(input_\w+|text)$/ : /^(output_text|text|image_url)$/;
  if (foreignTypes.test(type))
    return flawAt(item, "content-type", `${place} has a part of type ${show(type)}`, {
      words: `Invalid value: '${type}'`,
    });
  if (form.content) return wrongContent(item, "output");
  if (part?.kind === "result" && part.length > LONGEST_OUTPUT)
    return flawAt(item, "content-type", `${named(part)} is over ${LONGEST_OUTPUT} characters long`);
  if (part?.kind !== "call" || !form.itemId || String(form.itemId).startsWith("fc")) return [];
  return flawAt(part, "invalid-id", `${named(part)} has the item id ${show(form.itemId)}`, {
    words: "Expected an ID that begins with 'fc'",
  });
}

/** Only an id that the trace shows to be unstored is blamed. Any other may just have been forgotten. */
const unstoredReferences: Check<MessageSubject> = ({ history, form, served }) =>
  [
    {
      id: form?.unknownPrevious,
      place: "`previous_response_id`",
      pointer: undefined,
      words: "Previous response with id … not found",
    },
    ...history
      .filter((item) => item.form.unknownItem || (isReasoning(item) && !item.parts[0]?.signature))
      .map(({ form, place, pointer }) => ({
        id: form.itemId,
        place,
        pointer,
        words: "Items are not persisted when `store` is set to false",
      })),
  ]
    .filter(({ id }) => served.withItem(id)?.unstored)
    .map(({ id, place, pointer, words }) =>
      flawAt(
        { id: String(id), place, pointer },
        "unstored-reference",
        `${place} refers to ${show(id)}, which was made with \`store: false\``,
        { words },
      ),
    );

const signatures: Check<SignatureSubject> = (sent) => {
  const { history, served } = sent;
  const reasoning = history.filter(isReasoning);
  const changed = reasoning
    .filter(
      ({ form, parts: [part] }) =>
        part?.signature && served.withItem(form.itemId) && !served.withSignature(part.signature),
    )
    .map((item) =>
      flawAt(item, "changed-signature", `${item.place} has \`encrypted_content\` that the model did not give`),
    );
  if (isPartial(sent) || reasoning.some(({ form }) => !form.itemId)) return changed;
  const kept = new Set(reasoning.map(({ form }) => form.itemId));
  const dropped = history.flatMap(({ form: { itemId }, place, pointer }) => {
    const reply = served.withItem(itemId);
    // Of a response that it has not stored, the provider may not know what came together.
    if (reply?.reasoning === undefined || reply.unstored || kept.has(`rs_${reply.id}`)) return [];
    const what = `${place} keeps its id ${show(itemId)}, but not the reasoning item that came with it`;
    return flawAt(
      { id: reply.id, place, pointer },
      "dropped-reasoning",
      what,
      NEVER_REASONS.test(sent.model) ? ONLY_IF_IT_REASONS : {},
    );
  });
  return [...changed, ...dropped];
};

export const openAiResponses: Provider = {
  name: "OpenAI",
  list: "input",
  words: {
    "unanswered-call": "No tool output found for function call",
    "orphan-result": NO_CALL,
    "mismatched-id": NO_CALL,
    "duplicate-id": "Duplicate item found with id",
    "dropped-reasoning": "was provided without its required 'reasoning' item",
    "changed-signature": "The encrypted content for item … could not be verified",
  },
  pairing,
  messageForm(sent) {
    const items = functionItems(sent.history);
    return [
      ...items.flatMap(itemFlaw),
      ...wrongIds(items, /^.{1,64}$/s),
      ...wrongArguments(partsIn(items, "call"), "a string"),
      ...unstoredReferences(sent),
    ];
  },
  signatures,
  requestForm: ({ tools }) => [
    ...wrongNames(tools, /^[a-zA-Z0-9_-]{1,128}$/),
    ...wrongSchemas(tools, {
      nested: [() => "is declared under `function`, as for chat completions, and not at the tool's top level"],
      ...OPENAI_SCHEMA_FLAWS,
    }),
  ],
};
