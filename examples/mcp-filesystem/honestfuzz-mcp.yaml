format: 1
files:
  config.txt: "settings:\n  retries = 3\n"
tools:
  edit_file:
    example:
      path: "{dir}/config.txt"
      edits: [{oldText: "  retries = 3", newText: "  retries = {token}"}]
    must_exist: [path, oldText]
