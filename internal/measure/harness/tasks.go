package harness

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/agentodds/agentodds/internal/measure"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/text"
)

const (
	longestTask  = 100_000 // in bytes; Linux allows a variable 128 KiB
	largestTasks = 256 << 20
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// ReadTasks takes each line that is not blank as a task, without the spaces round it.
func ReadTasks(r io.Reader) (tasks []string, err error) {
	data, err := io.ReadAll(io.LimitReader(text.Decode(r), largestTasks+1))
	if err != nil {
		return nil, err
	}
	if len(data) > largestTasks {
		return nil, fmt.Errorf("it is over %d MiB", largestTasks>>20)
	}
	lineOf, line := map[string]int{}, 0
	for written := range strings.Lines(lineEnds.Replace(string(data))) {
		line++
		task := strings.TrimSpace(text.AsUTF8(written))
		switch {
		case task == "":
			continue
		case strings.Contains(task, "\x00"):
			return nil, fmt.Errorf("line %d is not text", line)
		case len(task) > longestTask:
			return nil, fmt.Errorf("line %d has over %s bytes; put the task in a file, and list that file's name", line, numfmt.Count(longestTask))
		case lineOf[task] > 0:
			return nil, fmt.Errorf("lines %d and %d are the same task; list it once, and it is repeated with the others", lineOf[task], line)
		case len(tasks) == measure.MostTasks:
			return nil, fmt.Errorf("it has over %s tasks", numfmt.Count(measure.MostTasks))
		}
		lineOf[task] = line
		tasks = append(tasks, task)
	}
	if tasks == nil {
		return nil, errors.New("it has no task; write one on each line")
	}
	return tasks, nil
}
