"""Show how Pydantic AI reports a Chat Completions stream that was cut short.

Usage: repro.py

It uses nothing of honestfuzz.
"""

import asyncio
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from pydantic_ai import Agent, ModelAPIError
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.profiles.openai import OpenAIModelProfile
from pydantic_ai.providers.openai import OpenAIProvider


class CutStream(BaseHTTPRequestHandler):
    """Streams half a sentence, and ends with no finish_reason and no [DONE]."""

    def do_POST(self) -> None:
        """Answer a request for a chat completion."""
        self.rfile.read(int(self.headers["Content-Length"]))
        choice = {"index": 0, "delta": {"role": "assistant", "content": "The open orders are 17, 23 and"}}
        chunk = {"id": "c", "object": "chat.completion.chunk", "created": 1, "model": "m", "choices": [choice]}
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())

    def log_message(self, *_args: object) -> None:
        """Keep quiet."""


async def outcome(url: str, profile: OpenAIModelProfile | None) -> str:
    """Return what the framework says of one streamed run."""
    model = OpenAIChatModel("m", provider=OpenAIProvider(base_url=url, api_key="none"), profile=profile)
    try:
        async with Agent(model).run_stream("List the open orders.") as run:
            output = await run.get_output()
    except ModelAPIError as error:
        return f"raised {type(error).__name__}: {error}"
    answer = run.response
    return f"state={answer.state} finish_reason={answer.finish_reason} output={output!r}"


async def main() -> None:
    """Run once with the defaults, and once with the setting that detects the cut."""
    server = HTTPServer(("127.0.0.1", 0), CutStream)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}/v1"
    print("default:", await outcome(url, None))
    print("strict:", await outcome(url, OpenAIModelProfile(openai_chat_streaming_requires_finish_reason=True)))


if __name__ == "__main__":
    asyncio.run(main())
