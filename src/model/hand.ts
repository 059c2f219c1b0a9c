// Lets someone see each request to the scripted model, and choose its reply.
import type { JsonObject } from "../support/json.js";
import type { OfferedTool, ProviderRequest } from "./request.js";
import type { Script } from "./script.js";
import type { ModelStep } from "./step.js";

export interface ShownRequest {
  /** As in the trace. */
  number: number;
  dialect: string;
  request: ProviderRequest;
  body: JsonObject;
  /** Also those that are called through another. */
  tools: OfferedTool[];
  /** The turn that it is of, and how many rounds of tools lie behind it. */
  turn?: { script: Script; position: number };
  /** It is of no turn and lets the model do no work, as a request for a title does. */
  isSideCall: boolean;
  hungUp: Promise<unknown>;
}

/** The request waits for a reply that is promised. With no promise, it gets its usual one. A promise of nothing has it decided anew whose it is. */
export type Hand = (shown: ShownRequest) => Promise<ModelStep | undefined> | undefined;
