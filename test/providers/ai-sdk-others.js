// Apart from ai-sdk.js, which an agent loads at each start.
export { createAmazonBedrock } from "@ai-sdk/amazon-bedrock";
export { createAnthropic } from "@ai-sdk/anthropic";
export { createGoogleGenerativeAI } from "@ai-sdk/google";
