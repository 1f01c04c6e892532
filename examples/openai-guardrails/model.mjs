import { Usage } from "@openai/agents-core";

/**
 * A model that answers in this process, so that a run needs no key or network.
 * @type {import("@openai/agents-core").Model}
 */
export const model = {
  getResponse: async () => ({
    usage: new Usage(),
    output: [{ type: "message", role: "assistant", status: "completed", content: [{ type: "output_text", text: "Hi" }] }],
  }),
  getStreamedResponse() {
    throw new Error("this model does not stream");
  },
};
