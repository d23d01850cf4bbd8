package cli

import (
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/agentodds/agentodds/internal/serve"
	"github.com/agentodds/agentodds/scenarios"
)

func newServeCommand(streams Streams) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve [SCENARIO or RUNS…]",
		Short: "Serve the dashboard over SSH, to single users and to a room",
		Example: `  agentodds serve
  agentodds serve order-pipeline --listen :2323 --authorized-keys team.keys --audience`,
		ValidArgsFunction: completeNames(scenarios.Names),
	}
	source, flags := addSourceFlags(cmd, streams), cmd.Flags()
	source.addPolicy()
	config := serve.Config{Log: slog.New(slog.NewTextHandler(streams.Err, nil))}
	listen := flags.String("listen", "127.0.0.1:2323", "the `ADDRESS` to listen on")
	flags.StringVar(&config.AuthorizedKeys, "authorized-keys", "", "the `FILE` of public keys to let in (default: ~/.ssh/authorized_keys and your own key pairs in ~/.ssh)")
	flags.StringVar(&config.Data, "data", "", "the `DIR` for the host key and users' files (default: ~/.local/share/agentodds)")
	flags.StringVar(&config.Library, "library", "", "a `DIR` of scenarios, tours and recorded runs that users can open")
	flags.BoolVar(&config.Audience, "audience", false, "let anyone in as watch@, with or without a key")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		config.Project, err = source.open(cmd.Context(), args, true)
		if err != nil {
			return err
		}
		if err := useHome(&config); err != nil {
			return err
		}
		server, err := serve.New(cmd.Context(), config)
		if err != nil {
			return err
		}
		listener, err := net.Listen("tcp", *listen)
		if err != nil {
			return fmt.Errorf("%w; --listen takes HOST:PORT", err)
		}
		announce(streams.Out, server, listener.Addr().(*net.TCPAddr))
		return server.Serve(cmd.Context(), listener)
	}
	return cmd
}

// useHome fills in the places that the flags leave open.
func useHome(config *serve.Config) error {
	home, err := os.UserHomeDir()
	if err != nil && (config.Data == "" || config.AuthorizedKeys == "") {
		return fmt.Errorf("%w; give --data and --authorized-keys", err)
	}
	config.SSHDir = filepath.Join(home, ".ssh")
	if config.Data == "" {
		config.Data, err = dataDir()
		return err
	}
	return nil
}

// dataDir is where the program keeps its keys.
func dataDir() (string, error) {
	if shared := os.Getenv("XDG_DATA_HOME"); shared != "" {
		return filepath.Join(shared, "agentodds"), nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "share", "agentodds"), err
}

// reachedAt is the address for a client to use.
func reachedAt(listening *net.TCPAddr) string {
	if host, err := os.Hostname(); err == nil && listening.IP.IsUnspecified() {
		return net.JoinHostPort(host, fmt.Sprint(listening.Port))
	}
	return listening.String()
}

func announce(w io.Writer, server *serve.Server, listening *net.TCPAddr) {
	address := reachedAt(listening)
	watch := "follow the presenter"
	if server.Audience {
		watch += "; open to anyone"
	}
	fmt.Fprintf(w, "Listening on %s, with data in %s\nHost key: %s\n\n", listening, server.Data, server.Fingerprint)
	for _, way := range [][2]string{
		{serve.SSHCommand(address, ""), "your own dashboard"},
		{serve.SSHCommand(address, "present"), "present to the room"},
		{serve.SSHCommand(address, "watch"), watch},
		{serve.SSHCommand(address, "") + " snapshot > file.json", "fetch your newest snapshot"},
	} {
		fmt.Fprintf(w, "  %-44s # %s\n", way[0], way[1])
	}
}
