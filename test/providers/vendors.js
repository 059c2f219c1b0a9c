export { default as Anthropic } from "@anthropic-ai/sdk";
export { MessageStream } from "@anthropic-ai/sdk/lib/MessageStream";
export {
  BedrockRuntimeClient,
  ConverseCommand,
  ConverseStreamCommand,
  CountTokensCommand,
  InvokeModelCommand,
  InvokeModelWithResponseStreamCommand,
} from "@aws-sdk/client-bedrock-runtime";
export { GoogleGenAI } from "@google/genai";
export { Ollama } from "ollama";
export { AzureOpenAI, OpenAI } from "openai";
