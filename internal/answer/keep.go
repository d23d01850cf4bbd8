package answer

import (
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/text"
)

// ParseKeep reads the settings that advice is to leave as they are: their keys,
// with commas or spaces between. It also takes the words in which advice speaks of them.
func ParseKeep(typed string) (keys []engine.Key, _ error) {
	spoken := map[string]engine.Key{
		"review": engine.ReviewRecall, "reviews": engine.ReviewRecall, "order": engine.Policy, "checkpoints": engine.Checkpoint,
		"retry": engine.Retries, "fallback": engine.Fallbacks, "replan": engine.Replans, "restart": engine.Restarts,
	}
	for name := range strings.FieldsSeq(strings.ReplaceAll(typed, ",", " ")) {
		k, known := spoken[text.Fold(name)]
		if !known {
			var err error
			k, err = engine.ParseKey(name)
			if err != nil {
				return nil, err
			}
		}
		if !slices.Contains(keys, k) {
			keys = append(keys, k)
		}
	}
	return keys, nil
}
