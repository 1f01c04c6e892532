format: 1
setup:
  - tool: create_table
    args: {query: "CREATE TABLE notes (body TEXT)"}
tools:
  create_table:
  write_query:
    does: create
    example: {query: "INSERT INTO notes VALUES ('{token}')"}
    read_back: {tool: read_query, args: {query: "SELECT body FROM notes"}}
  read_query:
