// Signed blocks of reasoning, as Anthropic's API and Bedrock both have them.
import { flawAt } from "./flaws.js";
import { merged, type PlacedMessage, type PlacedPart, partsIn } from "./history.js";
import type { Served } from "./served.js";
import type { Flaw, Sent, SignatureSubject } from "./types.js";

type SignatureFlaw = Flaw<SignatureSubject>;

/** The scripted model reasons unasked, and under any name. */
const MAY_NOT_ARISE = {
  severity: "note",
  outcome: "Claude would refuse it, but the request does not ask Claude to think.",
} as const;
const TEXT_UNCHECKED = {
  severity: "note",
  outcome: "The vendor's types say that it must come back unmodified, though the API may check only the signature.",
} as const;
const THINKING_LOST = {
  severity: "note",
  outcome: "The provider then refuses the request, or answers with thinking turned off.",
} as const;

const cameWithReasoning = ({ id }: PlacedPart, served: Served): boolean => served.withCall(id)?.reasoning !== undefined;

export function thinkingFlaws(sent: Sent): SignatureFlaw[] {
  const messages = merged(sent.history, "assistant", "user");
  const flaws = messages.flatMap((message) => {
    const hasServedCall = partsIn([message], "call").some((call) => cameWithReasoning(call, sent.served));
    return partsIn([message], "reasoning").flatMap((block) => blockFlaw(block, hasServedCall, sent) ?? []);
  });
  return sent.form?.thinking === "enabled" ? [...flaws, ...droppedInToolLoop(messages, sent.served)] : flaws;
}

/** A signature that is not known is blamed only on a block that is known, since history may be older than the trace. */
function blockFlaw(
  block: PlacedPart,
  hasServedCall: boolean,
  { served, model, form }: Sent,
): SignatureFlaw | undefined {
  const { signature, place, length, marks } = block;
  if (!signature) {
    const doubt = /claude/i.test(model) && form?.thinking && form.thinking !== "disabled" ? {} : MAY_NOT_ARISE;
    return flawAt(block, "missing-signature", `the reasoning in ${place} has no signature`, doubt);
  }
  const reply = served.withSignature(signature);
  if (!reply && (hasServedCall || served.hasReasoningWith(marks)))
    return flawAt(block, "changed-signature", `the reasoning in ${place} has a signature that the model did not give`);
  // A request may ask for reasoning without its text.
  if (!reply?.reasoning || length === 0 || length === reply.reasoning.length) return undefined;
  return flawAt(block, "changed-reasoning", `the reasoning in ${place} is not as the model gave it`, TEXT_UNCHECKED);
}

/** Only the message that opens the turn which the request continues must keep its reasoning. */
function droppedInToolLoop(messages: PlacedMessage[], served: Served): SignatureFlaw[] {
  const promptAt = messages.findLastIndex(
    (message) => message.role === "user" && partsIn([message], "result").length === 0,
  );
  const opening = messages.slice(promptAt + 1).find(({ role }) => role === "assistant");
  const call = partsIn([opening], "call").find((own) => cameWithReasoning(own, served));
  if (!call || partsIn([opening], "reasoning").length > 0) return [];
  const what = `thinking is on, but ${call.place} lacks the reasoning that came with its call`;
  return [flawAt(call, "dropped-reasoning", what, THINKING_LOST)];
}
