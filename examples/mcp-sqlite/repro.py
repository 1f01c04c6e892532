"""Shows each finding against mcp-server-sqlite through the official client."""

import asyncio
import shutil
import sys
import tempfile
from pathlib import Path

from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.types import TextContent


async def show(session: ClientSession, label: str, tool: str, query: str) -> None:
    result = await session.call_tool(tool, {"query": query})
    text = " ".join(part.text for part in result.content if isinstance(part, TextContent))
    print(f"{label}: isError {result.isError}, {text}")


async def main(folder: Path) -> None:
    store = folder / "notes.db"
    program = Path(sys.executable).with_name("mcp-server-sqlite")
    server = StdioServerParameters(command=str(program), args=["--db-path", str(store)])
    async with stdio_client(server) as (read, write), ClientSession(read, write) as session:
        await session.initialize()
        await show(session, "a valid call", "create_table", "CREATE TABLE notes (body TEXT)")
        await show(session, "a rejected call", "create_table", "nonsense")
        store.write_text("this file is damaged\n" * 8)
        await show(session, "a corrupt store", "read_query", "SELECT body FROM notes")
        shutil.rmtree(folder)
        folder.touch()
        await show(session, "its folder is a file", "write_query", "INSERT INTO notes VALUES ('a')")


with tempfile.TemporaryDirectory() as top:
    asyncio.run(main(Path(top, "store")))
