# What this agent offers, shows and sends, as acp-check saw it. Commit this file: a run that differs from it fails.
# To accept a change, run acp-check with --update-snapshot, which writes the file anew.
acpCheckSnapshot: 1

# What it offers a client. A * marks a command that has a description.
offers:
  capabilities:
    - auth.status
    - loadSession
    - promptCapabilities.embeddedContext
    - promptCapabilities.image
    - sessionCapabilities.close
    - sessionCapabilities.delete
    - sessionCapabilities.list
    - sessionCapabilities.resume
    - sessionCapabilities.systemPrompt
    - sessionCapabilities.title
  commands: [/status*]
  login:
    environment: “Use OPENAI_API_KEY”
  name: sample-agent
  options:
    mode:
      choices:
        ask: “Ask before each tool”
        chat: “Use no tools”
      is: “Mode”, select, category mode
      starts as: ask
    model:
      choices:
        sample: “sample”
        sample-mini: “sample-mini”
      is: “Model”, select, category model
      starts as: sample

# What it sends its model. A * marks what has a description.
model:
  dialect: openai-chat
  fields:
    headers: [authorization, content-type=application/json, user-agent]
    messages/assistant:
      [content, tool_calls/function.function.arguments, tool_calls/function.function.name, tool_calls/function.id]
    messages/tool: [content, tool_call_id]
    messages/user: [content/text.text]
    tools/function: [function.description, function.name, function.parameters]
  model: sample
  parameters:
    stream: true
    stream_options.include_usage: true
  system prompt: false
  tools:
    delegate: "(task: string)*"
    edit_file: "(new_text: string, old_text: string, path: string)*"
    list_files: "(path: string)*"
    read_file: "(path: string)*"
    shell: "(command: string)*"
    update_plan: "(steps: [{content: string, status: pending|in_progress|completed}])*"
    write_file: "(content: string, path: string)*"

# What came of each tool call of the built-in scenarios.
tools:
  shell:
    - "execute “<command>” with rawInput; asks (allow_always allow_once reject_always reject_once), allowed; completed; shows “<mark> Exit code: 0”; the model gets the same"

# The fields of its messages.
messages:
  agent_message_chunk: [content.text, content.type]
  available_commands_update: [availableCommands.description, availableCommands.name]
  session/list, answered: [sessions.cwd, sessions.sessionId, sessions.updatedAt]
  session/new, answered: [configOptions]
  session/prompt, answered: [stopReason]
  session/request_permission:
    [
      options.kind,
      options.name,
      options.optionId,
      toolCall.kind,
      toolCall.rawInput,
      toolCall.title,
      toolCall.toolCallId,
    ]
  statuses of calls: [completed, in_progress, pending]
  tool_call: [kind, rawInput, status, title, toolCallId]
  tool_call_update: [content/content.content.text, content/content.content.type, status, toolCallId]
  updates after session/new: [available_commands_update, usage_update]
  usage_update: [size, used]

# What is special in each scenario. A turn that shows the answer, keeps the history and ends well is usual.
conversations:
  session/list:
    - session/list, unknown-cursor: "error -32602 “Invalid params: unknown cursor”"
  tool/allow: as usual
  turn/text: as usual
