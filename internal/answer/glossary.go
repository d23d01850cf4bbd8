package answer

import (
	"strings"

	"github.com/agentodds/agentodds/internal/doc"
)

// glossary has the words that a reader who has not seen the program may not know.
var glossary = []struct{ word, meaning string }{
	{"points", "percentage points; from 40% to 45% is 5 points"},
	{"silent", "wrong, though nothing said so"},
	{"given up", "ended with a failure that was noticed and not mended, or was stopped"},
	{"recovery", `retries, fallbacks, replans and restarts. "Used no recovery" is the share that finished without needing any; "with no recovery" is what success would be if there were none`},
	{"detector", "the checks that notice a failed step. Its recall is the share of failures that they catch"},
	{"shared cause", "the share of failures that a retry cannot mend, since it meets the same cause"},
	{"lever", "one stated change to the agent, tried in the model"},
	{"sliders", "the settings at their likeliest values, without their ranges"},
	{"draws", "sets of settings that the evidence allows. The model is worked out for each"},
	{"p95", "the value that 95% of tasks stay within"},
	{"pass^k", "the chance that all of k trials of a task succeed, and pass@k that at least one does"},
	{"tokens", "as the runs record them, with any that were read from a cache"},
}

// withGlossary gives a document those of the words that it uses.
func withGlossary(d doc.Document) doc.Document {
	used := strings.ToLower(d.Words())
	for _, entry := range glossary {
		if strings.Contains(used, entry.word) {
			d.Glossary = append(d.Glossary, entry.word+": "+entry.meaning+".")
		}
	}
	return d
}
