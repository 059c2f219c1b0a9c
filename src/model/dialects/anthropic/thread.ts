// Anthropic's message threads: a request that continues one holds only the messages that are new.
import { isObject, type JsonObject, stringAt } from "../../../support/json.js";
import type { ProviderRequest } from "../../request.js";
import type { StoredReplies } from "../../stored-replies.js";

/** The request as the model gets it, with the instructions, tools and history that the provider has kept. */
export function withThread(request: ProviderRequest, { thread }: JsonObject, stored: StoredReplies): ProviderRequest {
  if (!isObject(thread)) return request;
  const previousId = stringAt(thread, "previous_message_id");
  const previous = stored.response(previousId?.replace(/^msg_/, "resp_") ?? "");
  const own = request.messages.filter(({ form }) => form?.apart);
  const kept = previous?.setting;
  return {
    ...request,
    tools: request.tools.length > 0 ? request.tools : (kept?.tools ?? []),
    messages: [
      ...(own.length > 0 ? own : (kept?.instructions ?? [])),
      ...(previous?.messages ?? []),
      ...request.messages.slice(own.length),
    ],
    stores: true,
    isThread: true,
    form: {
      ...request.form,
      storedMessages: previous?.messages.length,
      partial: previous?.partial || (previousId && !previous) ? true : undefined,
    },
  };
}
