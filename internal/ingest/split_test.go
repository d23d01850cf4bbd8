package ingest

import (
	"strings"
	"testing"
)

func TestOnlyRivalsAreSplitForTheDashboard(t *testing.T) {
	for table, want := range map[string]int{
		"model,task,success\na,x,1\nb,x,0\n": 2, "model,task,success\na,x,1\nb,y,0\n": 1, "version,task,success\n1,x,1\n2,x,0\n": 1,
	} {
		sets, err := ReadSets(t.Context(), []string{"-"}, Options{Split: SplitRivals, Stdin: strings.NewReader(table)})
		if err != nil || len(sets) != want {
			t.Errorf("%q gives %d sets: %v", table, len(sets), err)
		}
	}
}
