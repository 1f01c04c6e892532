// Command agent-langchaingo is an agent on LangChainGo, with one tool of its own.
// The executor returns an error for a run that failed, so that is its claim.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/tmc/langchaingo/agents"
	"github.com/tmc/langchaingo/llms/openai"
	"github.com/tmc/langchaingo/schema"
	"github.com/tmc/langchaingo/tools"
)

type lookUp struct{}

func (lookUp) Name() string        { return "look_up" }
func (lookUp) Description() string { return "Give the carrier that has an order." }

func (lookUp) Call(_ context.Context, order string) (string, error) {
	reply, err := (&http.Client{Timeout: 2 * time.Second}).Get(os.Getenv("SHOP_URL") + "/orders/" + order)
	if err != nil {
		return "", err
	}
	defer func() { _ = reply.Body.Close() }()
	body, err := io.ReadAll(reply.Body)
	var found struct{ Carrier string }
	err = errors.Join(err, json.Unmarshal(body, &found))
	if err != nil || found.Carrier == "" {
		return "", fmt.Errorf("the shop answered %s: %s", reply.Status, body)
	}
	return found.Carrier, nil
}

func work(ctx context.Context) error {
	task, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	model, err := openai.New(openai.WithModel("scripted"))
	if err != nil {
		return err
	}
	agent := agents.NewOpenAIFunctionsAgent(model, []tools.Tool{lookUp{}})
	run, err := agents.NewExecutor(agent, agents.WithReturnIntermediateSteps()).
		Call(ctx, map[string]any{"input": string(task)})
	if err != nil {
		return fmt.Errorf("the run failed: %w", err)
	}
	fmt.Println(run["output"])
	if steps, _ := run["intermediateSteps"].([]schema.AgentStep); len(steps) == 0 {
		return errors.New("the model called no tool")
	}
	return nil
}

func main() {
	if err := work(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	fmt.Println(`{"ok": true}`)
}
