"""A small agent with one tool of its own, which queries shop.db in the session's folder."""

import json
import os
import sqlite3
import sys
import urllib.request
import uuid

TOOL = {
    "type": "function",
    "function": {
        "name": "query_db",
        "description": "Runs a query on the shop's database.",
        "parameters": {"type": "object", "properties": {"sql": {"type": "string"}}, "required": ["sql"]},
    },
}
OPTIONS = [
    {"optionId": "yes", "name": "Allow", "kind": "allow_once"},
    {"optionId": "no", "name": "Reject", "kind": "reject_once"},
]
sessions = {}


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def update(session, name, **fields):
    send(method="session/update", params={"sessionId": session, "update": {"sessionUpdate": name, **fields}})


def ask_model(messages):
    body = json.dumps({"model": "shop", "messages": messages, "tools": [TOOL]}).encode()
    url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
    with urllib.request.urlopen(urllib.request.Request(url, body, {"content-type": "application/json"})) as reply:
        return json.load(reply)["choices"][0]["message"]


def query(session, call):
    if call["function"]["name"] != "query_db":
        raise ValueError("There is no such tool.")
    given = json.loads(call["function"]["arguments"])
    asked = {"sessionId": session, "toolCall": {"toolCallId": call["id"], "rawInput": given}, "options": OPTIONS}
    send(id=call["id"], method="session/request_permission", params=asked)
    if json.loads(sys.stdin.readline())["result"]["outcome"].get("optionId") != "yes":
        raise ValueError("The user refused.")
    return str(sqlite3.connect(os.path.join(sessions[session]["cwd"], "shop.db")).execute(given["sql"]).fetchall())


def run_tool(session, call):
    update(session, "tool_call", toolCallId=call["id"], title="Query the shop", kind="execute", status="pending")
    try:
        status, text = "completed", query(session, call)
    except (ValueError, KeyError, sqlite3.Error) as error:
        status, text = "failed", f"Error: {error}"
    content = [{"type": "content", "content": {"type": "text", "text": text}}]
    update(session, "tool_call_update", toolCallId=call["id"], status=status, content=content)
    return {"role": "tool", "tool_call_id": call["id"], "content": text}


def prompt(params):
    session = params["sessionId"]
    messages = sessions[session]["messages"]
    messages.append({"role": "user", "content": "\n".join(block.get("text", "") for block in params["prompt"])})
    while True:
        reply = ask_model(messages)
        messages.append(reply)
        if reply.get("content"):
            update(session, "agent_message_chunk", content={"type": "text", "text": reply["content"]})
        if not reply.get("tool_calls"):
            return {"stopReason": "end_turn"}
        messages.extend([run_tool(session, call) for call in reply["tool_calls"]])


def new_session(params):
    session = str(uuid.uuid4())
    sessions[session] = {"cwd": params["cwd"], "messages": []}
    return {"sessionId": session}


METHODS = {
    "initialize": lambda _: {"protocolVersion": 1, "agentInfo": {"name": "shop", "version": "1"}},
    "session/new": new_session,
    "session/prompt": prompt,
}

while line := sys.stdin.readline():
    message = json.loads(line)
    if message.get("method") in METHODS:
        send(id=message["id"], result=METHODS[message["method"]](message["params"]))
    elif "id" in message and "method" in message:
        send(id=message["id"], error={"code": -32601, "message": "Method not found"})
