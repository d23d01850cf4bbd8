package harness

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/agentodds/agentodds/internal/measure"
	"github.com/agentodds/agentodds/internal/safefile"
)

// A table is the CSV file of a measurement, and the folder of output beside it.
type table struct {
	Options
	folder *os.File // locked
	stamps []stamp  // by agent
	rows   [][]string
	// saved is the file as it was last written, or nil if it is to be written whole.
	saved fs.FileInfo
}

// OutputFolder is where the output of a table's runs is kept.
func OutputFolder(table string) string { return table + ".output" }

// openTable returns the measurement with the runs that the table has. A new table is made when its first run ends.
func openTable(options Options) (*table, *measure.Measurement, error) {
	t := &table{Options: options}
	if err := t.lockFolder(); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", t.Table, err)
	}
	m, err := t.read()
	if err != nil {
		_ = t.close()
	}
	return t, m, err
}

func (t *table) lockFolder() (err error) {
	path := OutputFolder(t.Table)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if err := os.MkdirAll(path, 0o700); err != nil {
		return err
	}
	t.folder, err = os.Open(path)
	if err == nil && !safefile.Lock(t.folder) {
		_ = t.folder.Close()
		return errors.New("another measurement is writing to it")
	}
	return err
}

func (t *table) outputOf(slot measure.Slot) string {
	return filepath.Join(OutputFolder(t.Table), fmt.Sprintf("%04d-%s.log", slot.Pair+1, t.AgentName(slot.Agent)))
}

// add hands a run's row to the system in one write, so that it outlives the process.
func (t *table) add(slot measure.Slot, pair measure.Pair) error {
	row := t.rowOf(slot, pair)
	// The first agent in a table is the one that the others are compared with.
	if slot.Agent == 0 && len(t.rows) > 0 && t.rows[0][agentColumn] != row[agentColumn] {
		t.rows = slices.Insert(t.rows, 0, row)
		return t.writeWhole()
	}
	t.rows = append(t.rows, row)
	if !t.isAsSaved() {
		return t.writeWhole()
	}
	file, err := os.OpenFile(t.Table, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(csvOf(row))
	t.saved, _ = file.Stat()
	return errors.Join(err, file.Close())
}

// isAsSaved is false if someone has removed or changed the file.
func (t *table) isAsSaved() bool {
	now, err := os.Stat(t.Table)
	return err == nil && t.saved != nil && now.Size() == t.saved.Size()
}

func (t *table) writeWhole() error {
	err := safefile.Replace(t.Table, csvOf(append([][]string{header}, t.rows...)...), 0o600)
	t.saved, _ = os.Stat(t.Table)
	return err
}

func csvOf(rows ...[]string) []byte {
	var b bytes.Buffer
	_ = csv.NewWriter(&b).WriteAll(rows) // a buffer cannot fail
	return b.Bytes()
}

// close removes the folder if it is empty.
func (t *table) close() error {
	_ = os.Remove(OutputFolder(t.Table))
	return t.folder.Close()
}
