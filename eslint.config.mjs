import { createRequire } from "node:module";

// .ci/lint-scripts installs the tools there, which keeps the root free of node_modules.
const require = createRequire(new URL(".cache/lint/", import.meta.url));

export default [
  { ignores: [".cache/", "**/.venv/"] },
  require("@eslint/js").configs.recommended,
  {
    languageOptions: { globals: require("globals").nodeBuiltin },
    linterOptions: { reportUnusedDisableDirectives: "error" },
    rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error" },
  },
];
