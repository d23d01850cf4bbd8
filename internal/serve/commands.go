package serve

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/render"
	"github.com/agentodds/agentodds/internal/text"
)

// command runs one of the commands. With none, it prints the scenario's
// figures, as the dashboard does where it has no terminal.
func (s *session) command(ctx context.Context) error {
	defer s.connection.beginSession()()
	deadline := time.AfterFunc(s.limits.command, func() { s.end(fmt.Errorf("a command may take %s at most", s.limits.command)) })
	defer deadline.Stop()
	switch words := strings.Fields(s.client.RawCommand()); {
	case len(words) == 0:
		p, err := s.Project.Fit(ctx, nil)
		if err != nil {
			return err
		}
		result, err := engine.Evaluate(ctx, engine.Request{Settings: p.Settings, Pins: p.Pins, Task: p.Task}, nil)
		if err != nil {
			return err
		}
		return render.Write(s.client, render.Text, answer.Run(p, result))
	case words[0] == "snapshot":
		return s.fetchSnapshot(ctx, strings.Join(words[1:], " "))
	case words[0] == "report":
		return s.fetchReport(strings.Join(words[1:], " "))
	case words[0] == "snapshots" && len(words) == 1:
		return s.list()
	case words[0] == "load" && len(words) == 1:
		return s.load(ctx)
	}
	return errors.New("there is no shell here; the commands are `snapshot [NAME]`, `report [NAME]`, `snapshots` and `load < FILE`")
}

func (s *session) list() error {
	files, err := s.stored()
	for _, file := range files {
		const nameWidth = 44
		name := text.Clean(file.Name())
		padding := strings.Repeat(" ", max(nameWidth-ansi.StringWidth(name), 0))
		fmt.Fprintf(s.client, "%s %s %9d bytes\n", name+padding, file.ModTime().UTC().Format(time.RFC3339), file.Size())
	}
	if err == nil && len(files) == 0 {
		fmt.Fprintln(s.client.Stderr(), "You have no files yet.")
	}
	return err
}
