/** The arguments of a call, unless they are no JSON, the tool is not offered, or a text that it needs is not one. */
export function checkedInput(call, tools) {
  const { parameters } = tools.find((tool) => tool.function.name === call.name)?.function ?? {};
  try {
    const input = JSON.parse(call.arguments);
    return parameters && (parameters.required ?? []).every((name) => typeof input[name] === "string")
      ? input
      : undefined;
  } catch {
    return undefined;
  }
}
