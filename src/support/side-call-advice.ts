// What a user is told of a turn whose steps were not served, though the model was asked.

export const ONLY_SIDE_CALLS = {
  saw: "acp-check took each request to the model for a side call, and gave it a stand-in answer in place of the step's.",
  next: 'Put {mark} where the prompt reaches the model unchanged. A request for structured output, or for the summary of /compact, is always a side call: leave "model" and "modelSees" out of such a step.',
};
