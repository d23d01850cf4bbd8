package view

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/numparse"
	"github.com/agentodds/agentodds/internal/policy"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/replay"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/tui/internal/slider"
)

func (v *replayed) jumpTo(h Host, k policy.Key) {
	h.Show(v)
	v.focus, v.inTrials = k, false
	if v.focusIn(h.Next().AsProject()) != k {
		h.Say("These runs have no such slider.")
	}
}

func (v *replayed) restoreDefault(h Host) {
	if h.Show(v) {
		return
	}
	p := h.Next().AsProject()
	k := v.focusIn(p)
	p.Replay = project.Replay{}
	if k == policy.ThenTries {
		setPolicy(h, k, 1)
	} else {
		setPolicy(h, k, p.Policy().Get(k))
	}
}

func (v *replayed) askForTarget(h Host) {
	h.Prompt("The cheapest way to, in %", func(typed string) error {
		target, err := new(engine.Parser).Share("the target", slider.AsPercent(typed))
		p := h.Next().AsProject()
		if err != nil || p.Current() == nil {
			return err
		}
		found := answer.Find(p, p.Policy().Review, target)
		if found == nil {
			return cmp.Or(p.Replayed(p.Policy()).Err, replay.ErrUnshared)
		}
		h.Show(v)
		h.ChangePolicy(found.Advised().Policy)
		if verdict := found.Verdict(p, target, true); found.Review.Flags() {
			h.Say("With this review, " + verdict)
		} else {
			h.Say("With no review, " + verdict + " Raise the review's recall for more ways.")
		}
		return nil
	})
}

func setPolicy(h Host, k policy.Key, value float64) {
	p := h.Next().AsProject()
	h.ChangePolicy(p.Trials().With(p.Policy(), k, value))
}

func setTypedPolicy(h Host, k policy.Key, typed string) error {
	p := h.Next().AsProject()
	if p.Current() == nil { // the runs have gone meanwhile
		return nil
	}
	value, err := readPolicyValue(p, k, typed)
	if err != nil {
		return err
	}
	if k == policy.Tries || k == policy.ThenTries || k == policy.Cost {
		err = p.Trials().Check(p.Policy().With(k, value))
	}
	if err == nil {
		setPolicy(h, k, value)
	}
	return err
}

func readPolicyValue(p project.Project, k policy.Key, typed string) (float64, error) {
	switch k {
	case policy.Agent, policy.Then:
		place, err := p.FindSet(typed)
		if err != nil && k == policy.Then && (text.Fold(typed) == "nobody" || numparse.IsUnset(typed)) {
			return policy.Nobody, nil
		}
		if err == nil && k == policy.Then && place == p.Policy().Agent {
			err = errors.New("that agent runs first; give it more tries")
		}
		return float64(place), err
	case policy.Tries, policy.ThenTries:
		tries, err := strconv.ParseUint(typed, 10, 20)
		if err != nil || tries == 0 {
			return 0, errors.New("tries must be a whole number from 1")
		}
		return float64(tries), nil
	case policy.Mark:
		mark, err := numparse.Number(typed, numparse.Unstated)
		if err != nil {
			return 0, errors.New("the mark must be a number, such as 0.7")
		}
		return mark, nil
	case policy.Cost:
		return policy.ParseCost(typed)
	}
	return new(engine.Parser).Share(strings.ToLower(k.Title()), slider.AsPercent(typed))
}
