export { createOpenAI } from "@ai-sdk/openai";
export { generateText, jsonSchema, stepCountIs, streamText, tool } from "ai";
