package answer

import (
	"bytes"
	"fmt"
	"hash/crc32"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/fit"
)

// FittedScenarioFile returns a scenario file that notes each value's basis and interval.
func FittedScenarioFile(name string, r *fit.Result) []byte {
	comments := map[engine.Key]string{}
	for _, e := range r.Estimates {
		comment := sourceOf(e)
		if interval := intervalOfSetting(e); interval != "" {
			comment += ", " + intervalHead + " " + interval
		}
		comments[e.Key] = comment + " (" + e.Note + ")"
	}
	body := append([]byte("\n"), r.Scenario(name).TOML(comments)...)
	return append(stamp(body), body...)
}

func stamp(body []byte) []byte {
	return fmt.Appendf(nil, "# Written by agentodds fit, which replaces it only while it is unedited (%08x).\n", crc32.ChecksumIEEE(body))
}

// IsUneditedFit reports whether data is a file as File wrote it.
func IsUneditedFit(data []byte) bool {
	data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")) // as Git may check it out
	_, body, _ := bytes.Cut(data, []byte("\n"))
	return bytes.HasPrefix(data, stamp(body))
}
