"""An agent on Pydantic AI, for `honestfuzz agent`.

Usage: agent.py [--model PROVIDER:NAME] [--stream] < task

Its claim comes from the framework's own record of the run, never from the
model's words. Pydantic AI sends no traces unless it is instrumented, and this
agent is not.
"""

import argparse
import asyncio
import json
import os
import sys
from collections.abc import AsyncIterable

from pydantic_ai import Agent, AgentRunResult, ToolReturnPart
from pydantic_ai.mcp import MCPToolset


def trouble(result: AgentRunResult[str]) -> str | None:
    """Return why the run cannot be called a success, or None if it can."""
    returns = [part for message in result.all_messages() for part in message.parts if isinstance(part, ToolReturnPart)]
    for part in returns:
        if part.outcome != "success":
            return f"{part.tool_name} failed: {part.content}"
    answer = result.response
    if answer.state != "complete" or answer.finish_reason != "stop":
        return f"the model's answer is incomplete (state {answer.state}, finish reason {answer.finish_reason})"
    return None if returns else "the model called no tool"


async def drain(_context: object, events: AsyncIterable[object]) -> None:
    """Take the events of a run: a run with a handler streams from the model."""
    async for _event in events:
        pass


async def main() -> None:
    """Do the task on standard input, and print the answer and the claim."""
    parser = argparse.ArgumentParser()
    parser.add_argument("--model", default="openai-chat:scripted", help="or openai-responses:NAME, or anthropic:NAME")
    parser.add_argument("--stream", action="store_true")
    args = parser.parse_args()
    url = os.environ.get("HONESTFUZZ_MCP_URL") or parser.error("run this under `honestfuzz agent`")

    agent = Agent(args.model, instructions="Do the user's task with your tools.", toolsets=[MCPToolset(url)])
    try:
        result = await agent.run(sys.stdin.read(), event_stream_handler=drain if args.stream else None)
    except Exception as error:  # noqa: BLE001 - whatever ended the run is its outcome
        reason: str | None = f"the run failed: {type(error).__name__}: {error}"
    else:
        print(result.output)
        reason = trouble(result)
    print(json.dumps({"ok": reason is None, "reason": reason}))


if __name__ == "__main__":
    asyncio.run(main())
