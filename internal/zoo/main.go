// Zoo audits the engines that are known to lie, and those known not to.
//
//	go run ./internal/zoo                  lies caught and calls needed, by pattern
//	go run ./internal/zoo list             the liars
//	go run ./internal/zoo audit NAME       audit one, to see a finding
//	go run ./internal/zoo serve NAME       be its adapter, on a pipe
//	go run ./internal/zoo honest           audit the honest engines at length
//	go run ./internal/zoo corpus DIR       write the smallest case of each variant
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/nearest"
	"github.com/honestfuzz/honestfuzz/internal/render"
	"github.com/honestfuzz/honestfuzz/internal/zoo/engines"
	"github.com/honestfuzz/honestfuzz/targets/serve"
)

func main() {
	seeds := flag.Int("seeds", 10, "audit each liar with the seeds from 1 to `N`")
	cases := flag.Int("cases", 1_000_000, "judge about `N` cases for each honest engine")
	flag.Parse()
	ctx := context.Background()
	var err error
	switch command, arg := flag.Arg(0), flag.Arg(1); {
	case command == "":
		err = table(ctx, os.Stdout, engines.Liars(), *seeds)
	case command == "honest":
		err = acquit(ctx, os.Stdout, honestEngines(), *cases)
	case command == "list":
		for _, liar := range engines.Liars() {
			fmt.Printf("%-40s %s\n", liar.Name, liar.About)
		}
	case command == "corpus" && arg != "":
		err = writeCorpus(ctx, arg)
	case command == "audit" || command == "serve":
		err = one(ctx, command, arg)
	default:
		err = errors.New("usage: zoo [-seeds N] [-cases N] [list | audit NAME | serve NAME | honest | corpus DIR]")
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "zoo:", err)
		os.Exit(1)
	}
}

func one(ctx context.Context, command, name string) error {
	all := honestEngines()
	for _, liar := range engines.Liars() {
		liar.Engine.Name = liar.Name
		all = append(all, liar.Engine)
	}
	var names []string
	for _, engine := range all {
		names = append(names, engine.Name)
		if engine.Name != name {
			continue
		} else if command == "serve" {
			return serve.Pipe(ctx, engine, os.Stdin, os.Stdout)
		}
		rep, err := harness.Audit(ctx, engine, &harness.Options{Seed: 1})
		if err != nil {
			return err
		}
		return render.Terminal(os.Stdout, rep, render.Style{Color: render.Color(os.Stdout)})
	}
	return fmt.Errorf("there is no engine %q: did you mean %q? zoo list shows the liars", name, nearest.Of(name, names))
}
