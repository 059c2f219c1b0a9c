// What v2 and subagents require: for each row, its subject, the rules that judge it, and the scenarios that exercise it.
export const ROWS = `
V1 | One UTF-8 JSON-RPC object on each line | transport/stdout-json transport/utf8 transport/newline | turn/text
V2 | Replies have their request's id | jsonrpc/envelope jsonrpc/response-id | jsonrpc/framing
V3 | No reply to a notification | jsonrpc/notification-reply | jsonrpc/errors
V4 | Ids of the agent's requests | jsonrpc/request-id | tool/allow
V5 | Unknown methods | jsonrpc/one-reply jsonrpc/error-code | jsonrpc/errors jsonrpc/refusals
V6 | The connection survives errors | jsonrpc/survives | jsonrpc/errors
V7 | Batches | jsonrpc/malformed-reply | jsonrpc/refusals
V8 | Lines that are not JSON | transport/malformed-input jsonrpc/malformed-reply | jsonrpc/framing
V9 | Messages and codes of errors | jsonrpc/error-message jsonrpc/reserved-code | jsonrpc/errors
V10 | \`$/cancel_request\` | jsonrpc/cancel-request | cancel/request cancel/held-prompt
V11 | Exit at the end of stdin | process/exits-on-eof process/stderr | process/shutdown
V12 | The version that is answered | handshake/negotiation | handshake/offers
V13 | An offer of 1 | handshake/version | handshake/offers
V14 | Error -32022 | jsonrpc/error-code | handshake/retries
V15 | Malformed versions | jsonrpc/error-code | handshake/retries
V16 | Nothing before \`initialize\` | jsonrpc/error-code handshake/order | handshake/early-request handshake/retries
V17 | A repeated \`initialize\` | handshake/order | handshake/retries
V18 | Unknown fields | jsonrpc/unknown-fields | handshake/retries jsonrpc/refusals
V19 | \`info\` and capability markers | handshake/agent-info schema/valid | turn/text
V20 | Every message fits the schema | schema/valid | turn/text
V21 | Open enums | schema/open-enum | turn/text
V22 | Own fields go in \`_meta\` | schema/unknown-field | turn/text
V23 | Only v2's client methods | schema/unknown-method capability/elicitation | capability/none
V24 | Keys of \`_meta\` | schema/meta-keys | turn/text
V25 | Auth methods | auth/methods auth/terminal-method | capability/none capability/optional
V26 | Login | auth/authenticate auth/unknown-method | turn/text auth/unknown-method
V27 | Logout | auth/logout | auth/logout
V28 | No login with no auth method | auth/methods | turn/text
V29 | New sessions | session/new-succeeds session/unique-id | session/new
V30 | Relative paths | jsonrpc/error-code | jsonrpc/refusals
V31 | Nothing ahead of the \`session/new\` result | session/update-before-response | session/new
V32 | Unknown, closed and deleted sessions | session/invented-id jsonrpc/error-code | jsonrpc/errors session/load session/close session/delete
V33 | Additional directories | session/additional-directories | session/new session/resume-open
V34 | System prompts | session/system-prompt | session/system-prompt
V35 | MCP transports and names | mcp/accepted jsonrpc/error-code | mcp/stdio jsonrpc/refusals
V36 | MCP secrets | mcp/secrets | mcp/stdio
V37 | Listing | session/list jsonrpc/error-code | session/list
V38 | Closing | session/close session/after-close | session/close session/close-busy
V39 | A close or delete in mid-turn | session/close permission/withdrawn | session/close session/close-busy
V40 | A prompt just ahead of a close | jsonrpc/one-reply | session/close-busy
V41 | Deleting | session/delete | session/delete
V42 | A select's value and choices | config/current-value | config/options
V43 | Setting an option | config/set-option jsonrpc/error-code | config/options jsonrpc/refusals
V44 | A change is announced | config/announced | config/options
V45 | Names of commands | turn/command-names | turn/text
V46 | The receipt | turn/receipt | turn/receipt
V47 | The echo | turn/receipt | turn/text
V48 | A refused prompt is not inserted | turn/not-inserted | cancel/not-inserted cancel/held-prompt
V49 | Updates name their session | session/known-session session/isolation | session/concurrent
V50 | Content that must be taken | turn/prompt-content | turn/content turn/several
V51 | Content that must be refused | jsonrpc/error-code | jsonrpc/refusals
V52 | A prompt during a turn | turn/while-busy | turn/overlap
V53 | A repeated \`idempotencyKey\` | turn/idempotency | turn/idempotency
V54 | A key's form and scope | turn/idempotency jsonrpc/error-code | turn/idempotency jsonrpc/refusals
V55 | From \`running\` to \`idle\` | turn/state process/hang | turn/text
V56 | Stop reasons | turn/stop-reason turn/max-tokens turn/refusal turn/model-error turn/max-requests | turn/text stop/max-tokens stop/refusal stop/model-error stop/tool-loop
V57 | Output comes before the \`idle\` | turn/late-output | turn/text
V58 | \`requires_action\` | turn/state | tool/allow
V59 | \`background\` in every state | turn/background-field | turn/text
V60 | Background items begin and end | tool/background | tool/background
V61 | A change of \`background\` while idle | tool/background | tool/background
V62 | A cancel ends in \`cancelled\` | cancel/stop-reason | cancel/mid-stream cancel/unanswered
V63 | Nothing follows a cancelled \`idle\` | cancel/late-update | cancel/sweep
V64 | A cancel stops the work | cancel/latency cancel/model-request-aborted cancel/tool-process-stopped cancel/no-new-work | cancel/mid-stream cancel/tool
V65 | A cancel withdraws requests | permission/withdrawn | cancel/unanswered
V66 | A cancel refuses held prompts | cancel/held-prompt | cancel/held-prompt
V67 | Permission requests | permission/options tool/absolute-paths | tool/allow tool/write
V68 | What is no approval | permission/honoured | tool/error
V69 | A tool call's title and name | tool/first-report | tool/allow
V70 | The order of statuses | tool/status-order | tool/rounds
V71 | Tool calls are final at \`idle\` | tool/finished | tool/allow
V72 | Paths in terminals, diffs and plans | tool/absolute-paths tool/patch turn/plan-update | tool/files turn/streaming
V73 | Patches | tool/patch | tool/files
V74 | Terminal data | tool/terminal-data | tool/allow
V75 | An item takes its cancel | tool/cancel | tool/background
V76 | Other items refuse one | tool/cancel | tool/background
V77 | Resuming | session/resume session/resume-state | session/resume session/resume-open
V78 | No history without \`replayFrom\` | session/resume session/replay-marker | session/resume
V79 | A replay's order and ids | session/load-replay session/replay-ids | session/load
V80 | Chunks in a replay | session/replay-ids | session/load
V81 | \`replay_complete\` | session/replay-marker | session/load session/resume-open
V82 | The state after a resume | session/resume-state | session/resume-open
V83 | A bad \`replayFrom\` | jsonrpc/error-code session/replay-marker | jsonrpc/refusals session/resume-open
S1 | No children unless offered (v1) | capability/updates | subagent/delegate
S2 | A child is announced first | subagent/announced | subagent/children
S3 | A child's id and parent | subagent/identity | subagent/children
S4 | A child's directories | tool/absolute-paths | subagent/children
S5 | The two views of a message | subagent/messages | subagent/children
S6 | A child's task | subagent/messages | subagent/children
S7 | A child's options | subagent/read-only | subagent/children
S8 | A child's messages and states | schema/valid subagent/state | subagent/children
S9 | A child's work and requests | subagent/state subagent/permission | subagent/children
S10 | A cancel of a child | subagent/cancel | subagent/children
S11 | Other requests that name a child | jsonrpc/error-code | subagent/children
S12 | No close or delete of a child | subagent/read-only | subagent/children
S13 | No child is listed | subagent/identity | subagent/children
S14 | A cancel of the parent | subagent/cancel | subagent/children
S15 | The mirror (v2) | subagent/mirror | subagent/children
S16 | A stopped child's requests (v2) | permission/withdrawn | subagent/children
S17 | A child's items (v2) | tool/cancel | subagent/resume
S18 | Children after a resume (v2) | subagent/resume | subagent/resume
S19 | Children in a replay (v2) | subagent/resume | subagent/resume
`
  .trim()
  .split("\n")
  .map((line) => line.split(" | "))
  .map(([id, about, rules, scenarios]) => ({ id, about, rules: rules.split(" "), scenarios: scenarios.split(" ") }));
