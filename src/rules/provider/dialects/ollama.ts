// From the errors in ollama/ollama#10255 and neuron-core/neuron-ai#219.
import { wrongArguments, wrongContent } from "../flaws.js";
import { partsIn } from "../history.js";
import type { Provider } from "../types.js";

/** Ollama refuses what it cannot decode, and leaves the rest to the model's template. */
export const ollama: Provider = {
  name: "Ollama",
  list: "messages",
  words: { "content-type": "json: cannot unmarshal", "arguments-type": "json: cannot unmarshal" },
  messageForm: ({ history }) => [
    ...history.filter(({ form }) => form.content).map((message) => wrongContent(message)),
    ...wrongArguments(partsIn(history, "call"), "an object"),
  ],
};
