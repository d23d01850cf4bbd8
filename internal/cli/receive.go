package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentodds/agentodds/internal/ingest"
	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/otlp/receive"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/tui"
)

const tokenVariable = "AGENTODDS_TOKEN"

// receiveCommand holds the flags of `receive`.
type receiveCommand struct {
	streams           Streams
	source            *sourceFlags
	screen            *screenFlags
	listen, tokenFile string
	keep              receive.Keep
}

func newReceiveCommand(streams Streams) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "receive FILE",
		Short: "Take an agent's OpenTelemetry traces as it runs, and show them live",
		Long: `Take traces and evaluation logs over OTLP/HTTP, and append them to FILE as OTLP/JSON Lines.
On a terminal, show the dashboard of FILE as it grows.

Only the attributes that agentodds reads are stored, and those that you name with
--task-attr, --outcome-attr, --where, --by or --keep-attr. Prompts and results are not,
and error messages are masked.`,
		Example: `  agentodds receive traces.jsonl --outcome-attr app.solved
  OTEL_EXPORTER_OTLP_ENDPOINT=http://127.0.0.1:4318 ./my-agent`,
	}
	c := &receiveCommand{streams: streams, source: addSourceFlags(cmd, streams), screen: addScreenFlags(cmd)}
	c.screen.reading = c.source.reading
	flags := cmd.Flags()
	flags.StringVar(&c.listen, "listen", "127.0.0.1:4318", "the `ADDRESS` to listen on; any but loopback needs a token")
	flags.StringVar(&c.tokenFile, "token-file", "", "a `FILE` with the bearer token that senders must give (default: $"+tokenVariable+")")
	flags.BoolVar(&c.keep.All, "keep-all", false, "store all that is sent, prompts and results too")
	flags.StringSliceVar(&c.keep.Whole, "keep-attr", nil, "further `ATTRIBUTES` to store, as they come")
	cmd.MarkFlagsMutuallyExclusive("keep-all", "no-text")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 || args[0] == "-" {
			return errors.New("receive needs the name of one file to append to, such as traces.jsonl")
		}
		return c.run(cmd.Context(), args[0])
	}
	return cmd
}

func (c *receiveCommand) run(ctx context.Context, path string) error {
	options, err := c.source.options()
	if err != nil {
		return err
	}
	token, err := c.token()
	if err != nil {
		return err
	}
	listener, err := listenFor(c.listen, token != "")
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }()
	file, err := receive.Open(path)
	if err != nil {
		return err
	}
	if file.Mended > 0 {
		printWarnings(c.streams.Err, []string{fmt.Sprintf("%s ended in half a line, of a request that was never accepted. Those %s were cut off.",
			path, numfmt.Plural(file.Mended, "byte", "bytes"))})
	}
	r := &receive.Receiver{File: file, Token: token, Keep: c.keepFor(options.Options)}
	directions := directionsTo(listener.Addr().(*net.TCPAddr), path, token != "")
	if interactive(c.streams) && ingest.CanFollow([]string{path}) {
		options.Status.Waiting = directions
		err = c.serveAndShow(ctx, r, listener, path, options)
	} else {
		fmt.Fprintln(c.streams.Out, strings.Join(directions, "\n"))
		r.Refused = (&refusals{out: c.streams.Err}).note
		r.Dropped = c.warnOfDropped
		err = r.Serve(ctx, listener)
	}
	spans, records := r.Counts()
	fmt.Fprintf(c.streams.Out, "Appended %s and %s to %s.\n",
		numfmt.Plural(spans, "span", "spans"), numfmt.Plural(records, "log record", "log records"), text.Clean(path))
	return errors.Join(err, file.Close())
}

func (c *receiveCommand) warnOfDropped(keys []string) {
	for i, key := range keys {
		keys[i] = vocab.Quote(key)
	}
	printWarnings(c.streams.Err, []string{"Not stored: " + strings.Join(keys, ", ") +
		". To keep one, start again with --task-attr, --outcome-attr or --keep-attr."})
}

func (c *receiveCommand) token() (string, error) {
	if c.tokenFile == "" {
		return strings.TrimSpace(os.Getenv(tokenVariable)), nil
	}
	file, err := os.Open(c.tokenFile)
	if err != nil {
		return "", fmt.Errorf("--token-file: %w", err)
	}
	defer func() { _ = file.Close() }()
	const longest = 4 << 10
	data, err := io.ReadAll(io.LimitReader(text.Decode(file), longest+1))
	if err != nil {
		return "", fmt.Errorf("--token-file: %w", err)
	}
	if fields := strings.Fields(string(data)); len(fields) == 1 && len(data) <= longest {
		return fields[0], nil
	}
	return "", fmt.Errorf("--token-file: %s must hold one word and nothing else", text.Clean(c.tokenFile))
}

func listenFor(typed string, hasToken bool) (net.Listener, error) {
	address, err := net.ResolveTCPAddr("tcp", typed)
	if err != nil {
		return nil, fmt.Errorf("%w; --listen takes HOST:PORT", err)
	}
	if !address.IP.IsLoopback() && !hasToken {
		return nil, fmt.Errorf("--listen %s is open to other machines, so it needs a bearer token: set %s, or give --token-file", typed, tokenVariable)
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with --listen", err)
	}
	return listener, nil
}

func (c *receiveCommand) keepFor(options ingest.Options) receive.Keep {
	keep := c.keep
	keep.NoText = options.NoText
	if !keep.All {
		keep.Key = c.digestKey()
	}
	keep.Named = append(keep.Named, options.TaskAttribute, options.OutcomeAttribute, options.Judge.ReviewName, options.By)
	for _, condition := range options.Where {
		keep.Named = append(keep.Named, condition.Column)
	}
	keep.Named = slices.DeleteFunc(keep.Named, func(name string) bool { return name == "" })
	return keep
}

// digestKey returns the stored key or, where none can be stored, a new one.
func (c *receiveCommand) digestKey() (key receive.Key) {
	dir, err := dataDir()
	if err == nil {
		key, err = receive.KeyIn(dir)
	}
	if err != nil {
		printWarnings(c.streams.Err, []string{fmt.Sprintf("No key can be kept (%v), so a call that is repeated across a restart will not count as a loop.", err)})
		return receive.NewKey()
	}
	return key
}

func directionsTo(listening *net.TCPAddr, path string, hasToken bool) []string {
	directions := []string{
		fmt.Sprintf("Listening on %s, and appending to %s. Give your agent:", listening, text.Clean(path)),
		"OTEL_EXPORTER_OTLP_ENDPOINT=http://" + reachedAt(listening),
	}
	if hasToken {
		directions = append(directions, "OTEL_EXPORTER_OTLP_HEADERS=Authorization=Bearer%20YOUR_TOKEN")
	}
	return directions
}

// serveAndShow ends when either the dashboard or the receiver does.
func (c *receiveCommand) serveAndShow(ctx context.Context, r *receive.Receiver, listener net.Listener, path string, options project.Options) error {
	refused := &refusals{out: io.Discard}
	r.Refused = refused.note
	options.Trouble = refused.latest
	options.Status.Badge = fmt.Sprint("live :", listener.Addr().(*net.TCPAddr).Port)
	p, err := project.Runs([]string{path}, options).Await()
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	served := make(chan error, 1)
	go func() {
		served <- r.Serve(ctx, listener)
		stop()
	}()
	err = c.screen.show(ctx, c.streams, tui.Options{Project: &p})
	stop()
	if failure := <-served; failure != nil {
		return failure
	}
	return err
}
