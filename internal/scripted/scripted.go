// Package scripted is the HTTP side of a stand-in language model. It speaks
// OpenAI Chat Completions, OpenAI Responses and Anthropic Messages, plain and
// streamed, and leaves what the model says to a [Script], which sees the same
// [Request] whichever API the client chose.
package scripted

import (
	"context"
	"encoding/json"
)

// A Script plays the model for one request. It may be called concurrently.
// The context ends when the client hangs up. An error is sent to the client as
// an API error with status 400, or with the status of an [*Error].
type Script func(ctx context.Context, req Request) (Turn, error)

// API names a wire format.
type API string

// The wire formats that a [Handler] speaks.
const (
	ChatCompletions API = "chat-completions"
	Responses       API = "responses"
	Messages        API = "messages"
)

// Request is what a client asked of the model, in no API's own terms.
type Request struct {
	API    API
	Model  string
	Stream bool
	// System joins every system and developer message, and the instructions,
	// with blank lines.
	System string
	// Messages is the conversation, oldest first, with whatever a
	// previous_response_id stands for filled in.
	Messages []Message
	// Tools lists the tools on offer that the client itself runs.
	Tools []Tool
	// Hosted names the other tools on offer, such as web_search or a remote
	// MCP server: a Turn cannot call them.
	Hosted []string
	Choice Choice
	// Serial is set when the client asked for at most one call in a turn.
	Serial bool
	// Schema is the JSON Schema that the text of the answer must follow, or
	// nil. A request for any JSON object gives {"type":"object"}.
	Schema json.RawMessage
	// MaxTokens is the client's limit on output, or 0. Only a Script enforces it.
	MaxTokens int

	wire wire
}

// Role says who a message is from.
type Role string

// The roles of a conversation. System messages are in [Request.System].
const (
	User      Role = "user"
	Assistant Role = "assistant"
	// ToolResult is the answer to one call.
	ToolResult Role = "tool"
)

// Message is one entry of a conversation. Parts that are not text, such as
// images and reasoning, are left out.
type Message struct {
	Role Role
	// Text joins the text parts with newlines.
	Text string
	// Calls are the tool calls of an Assistant message.
	Calls []Call
	// CallID is the id of the call that a ToolResult answers, and Tool that
	// call's name, if the conversation holds the call.
	CallID, Tool string
	// IsError is the error flag of a ToolResult. Only the Messages API has
	// one: over the others a failure shows in Text or not at all.
	IsError bool
}

// Call is one tool call by the model.
type Call struct {
	// ID is chosen by the Handler when a Turn leaves it empty.
	ID string
	// Name is the Name of a [Tool].
	Name string
	// Arguments is a JSON object. A Turn may leave it empty for {}.
	Arguments json.RawMessage
}

// Tool is a function that the client offers to the model.
type Tool struct {
	// Name is as the client sent it, with any prefix that a framework added.
	// A member of a Responses namespace is named "namespace.member".
	Name        string
	Description string
	// Schema is the JSON Schema of the arguments, or nil.
	Schema json.RawMessage
}

// Choice is the client's constraint on tool use. The zero value leaves it to
// the model. Only a Script enforces it.
type Choice struct {
	// None forbids calls.
	None bool
	// Required demands at least one call.
	Required bool
	// Tool, if set, is the tool that must be called; Required is set too.
	Tool string
}

// Turn is the model's answer: text, then calls.
type Turn struct {
	Text  string
	Calls []Call
	End   End
}

// End is how a turn ends on the wire.
type End int

const (
	// Complete ends the turn normally.
	Complete End = iota
	// TokenLimit sends the whole turn, and says that the model was stopped at
	// its output limit: finish_reason "length", status "incomplete" or
	// stop_reason "max_tokens".
	TokenLimit
	// Cut loses the end of the answer while HTTP itself ends in good order, as
	// behind a proxy whose upstream died. A stream carries all of the turn's
	// text and arguments, then stops without the events that would close them.
	// A plain body stops partway through its JSON.
	Cut
	// Dropped sends the same bytes as Cut and then breaks the connection, so
	// that the client's HTTP library sees an error.
	Dropped
)

// Error is an API error that a [Script] wants the client to get.
type Error struct {
	// Status is an HTTP status from 400 to 599.
	Status  int
	Message string
}

// Error returns the message.
func (e *Error) Error() string { return e.Message }
