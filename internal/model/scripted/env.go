package scripted

import (
	"regexp"
	"strings"

	"github.com/honestfuzz/honestfuzz/internal/secret"
)

const dummyKey = "scripted-dummy-key"

// Env returns the environment, as KEY=value, that points the OpenAI, Anthropic
// and Gemini SDKs at a Handler served at url, with dummy keys.
func Env(url string) []string {
	url = strings.TrimRight(url, "/")
	return []string{
		"OPENAI_BASE_URL=" + url + "/v1",
		"OPENAI_API_BASE=" + url + "/v1", // LiteLLM, LlamaIndex and LangChain read this name
		"OPENAI_API_KEY=" + dummyKey,
		"ANTHROPIC_BASE_URL=" + url,
		"ANTHROPIC_API_URL=" + url, // LangChain prefers this name
		"ANTHROPIC_API_KEY=" + dummyKey,
		"GOOGLE_GEMINI_BASE_URL=" + url,
		"GEMINI_API_KEY=" + dummyKey,
	}
}

const vendors = `openai|anthropic|claude|codex|azure_(?:ai|api)|gemini|google_(?:api|gen|app)\w*|genai|vertex\w*|` +
	`bedrock|mistral|groq|cohere|deepseek|xai|openrouter|together\w*|fireworks|perplexity|cerebras|ollama|litellm|hf|` +
	`huggingface\w*|ai_gateway|llm|model`

var (
	ofAModel   = regexp.MustCompile(`(?i)(?:^|_)(?:` + vendors + `)(?:_|$)`)
	route      = regexp.MustCompile(`(?i)_(?:url|uri|base|endpoint|host|proxy|headers|key|token|credentials|use_\w+)$`)
	vendorHost = regexp.MustCompile(`(?i)^https://[^/]*\b(?:` + vendors + `|generativelanguage)\b`)
)

// Confine returns an inherited environment without what would take a client
// past the scripted model, to one that is paid for. No list of vendors is whole,
// so any other API key keeps its name and loses its value.
func Confine(inherited []string) []string {
	var env []string
	for _, pair := range inherited {
		name, value, _ := strings.Cut(pair, "=")
		switch {
		case ofAModel.MatchString(name) && (route.MatchString(name) || secret.Is(name, value)):
		case vendorHost.MatchString(value):
		case strings.HasSuffix(strings.ToUpper(name), "API_KEY"):
			env = append(env, name+"="+dummyKey)
		default:
			env = append(env, pair)
		}
	}
	return env
}
