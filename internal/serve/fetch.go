package serve

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/safefile"
	"github.com/agentodds/agentodds/internal/text"
)

// fetch sends one of the key's files, or with no name its newest snapshot.
func (s *session) fetch(ctx context.Context, name string) error {
	found, err := s.find(ctx, name)
	if err != nil {
		return err
	}
	file, err := os.Open(filepath.Join(s.folder(), found))
	if err != nil {
		return s.storageError(err)
	}
	defer func() { _ = file.Close() }()
	_, err = io.Copy(s.client, file)
	return err
}

// find returns the newest file that the name fits best. It only ever compares
// the name with those of the key's own files, and then with the titles inside them.
func (s *session) find(ctx context.Context, name string) (string, error) {
	files, err := s.stored()
	if err != nil {
		return "", err
	}
	names := func(file, label string) bool {
		return safefile.SameName(name, label) || safefile.SameName(name, label+filepath.Ext(file))
	}
	stem := func(file string) string { return strings.TrimSuffix(file, filepath.Ext(file)) }
	ways := []func(file string) bool{
		func(file string) bool { return name == file || name == stem(file) },
		func(file string) bool { return names(file, stem(file)) },
		func(file string) bool { return names(file, s.storedTitle(ctx, file)) },
	}
	missing := fmt.Errorf("you have no file called %q; `snapshots` lists them", text.Shorten(name, 80))
	if name == "" {
		ways = []func(string) bool{func(file string) bool { return filepath.Ext(file) == ".json" }}
		missing = errors.New("you have no snapshot yet; press s in the dashboard to save one")
	}
	for _, fits := range ways {
		for _, file := range slices.Backward(files) {
			if fits(file.Name()) {
				return file.Name(), nil
			}
		}
	}
	return "", missing
}

// storedTitle is the name inside a file, or "" if that cannot be read.
func (s *session) storedTitle(ctx context.Context, file string) string {
	path := filepath.Join(s.folder(), file)
	done, err := s.reading.wait(ctx, path)
	if err != nil {
		return ""
	}
	defer done()
	data, _ := os.ReadFile(path)
	title, _ := titleOf(data)
	return title
}
