package engine

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/numparse"
	"github.com/agentodds/agentodds/internal/text"
)

// A Parser reads the values of one file or command as people type them. It
// refuses a mix of bare percentages (80) and bare fractions (0.8), where one
// of the two is likely a slip. The zero value is ready to use.
type Parser struct {
	percentage, fraction bareShare
}

type bareShare struct {
	name, digits string
	share        float64
}

// Set returns s with key k set to what was typed: one value, which is then certain, or a range.
func (p *Parser) Set(s Settings, k Key, typed string) (Settings, error) {
	if k == Unit {
		return s.withUnit(typed)
	}
	d, err := p.Doubt(k, typed)
	if err != nil {
		return s, err
	}
	return s.WithDoubt(k, d)
}

// Doubt is Value, but also reads a range such as 60%..90%.
func (p *Parser) Doubt(k Key, typed string) (Doubt, error) {
	from, to, isRange := numparse.Ends(typed)
	if !isRange || from == "" || to == "" {
		value, err := p.Value(k, typed)
		if err != nil && k.takesRange() && looseRange.MatchString(typed) {
			err = fmt.Errorf("%w; write a range with two dots, as LOW..HIGH", err)
		}
		return certainly(value), err
	}
	if !k.takesRange() {
		return Doubt{}, fmt.Errorf("%s takes one value, not a range", k)
	}
	low, lowErr := p.Value(k, from)
	high, highErr := p.Value(k, to)
	if err := cmp.Or(lowErr, highErr); err != nil {
		return Doubt{}, err
	}
	return uniformDoubt(k, low, high).checked(k)
}

var looseRange = regexp.MustCompile(`[\d%] *(-|to|±) *\d`)

// Value reads what was typed for k, and checks its range.
func (p *Parser) Value(k Key, typed string) (float64, error) {
	if k.isOptional() && numparse.IsUnset(typed) {
		return Unset, nil
	}
	value, err := p.read(k, numparse.Plain(typed))
	if err == nil && (value < 0 || !k.accepts(value)) {
		err = numparse.ErrUnreadable
	}
	if err != nil {
		return 0, refusal(k.String(), k.Range(), typed, err)
	}
	return p.unlessMixed(value + 0) // the addition turns -0 into 0
}

// Share reads a share that is no setting, such as a target. Errors call it by
// the given name.
func (p *Parser) Share(name, typed string) (float64, error) {
	share, err := p.readShare(name, typed)
	if err != nil {
		return 0, refusal(name, numparse.ShareRange, typed, err)
	}
	return p.unlessMixed(share)
}

func refusal(name, takes, typed string, cause error) error {
	if errors.Is(cause, numparse.ErrAmbiguous) {
		return fmt.Errorf("%s = %s %w", name, numparse.Plain(typed), cause)
	}
	return rangeError(name, takes, typed)
}

func (p *Parser) unlessMixed(value float64) (float64, error) {
	percentage, fraction := p.percentage, p.fraction
	if percentage.digits == "" || fraction.digits == "" {
		return value, nil
	}
	return 0, fmt.Errorf("%s = %s reads as a percentage but %s = %s as a fraction: write both with a %% sign, as %s%% and %s (or %s%%)",
		percentage.name, percentage.digits, fraction.name, fraction.digits, percentage.digits, formatShare(fraction.share), fraction.digits)
}

func (p *Parser) read(k Key, typed string) (float64, error) {
	row := &keyTable[k]
	if on, err := numparse.Switch(typed); err == nil && row.switchable {
		return switchValue(on), nil
	}
	switch row.Kind {
	case Share:
		return p.readShare(row.Name, typed)
	case Switch:
		on, err := numparse.Switch(typed)
		return switchValue(on), err
	case Choice:
		name := strings.ReplaceAll(text.Fold(typed), " ", "_")
		return float64(slices.IndexFunc(row.Choices, func(c string) bool { return text.Fold(c) == name })), nil
	case Duration:
		return numparse.Seconds(typed)
	case Factor:
		return numparse.Factor(typed)
	case Count:
		return numparse.Number(typed, numparse.TypedCount)
	case Rate: // as the screen writes it
		return numparse.Number(typed, numparse.DecimalPoint)
	}
	return numparse.Number(typed, numparse.Unstated)
}

func switchValue(on bool) float64 {
	if on {
		return 1
	}
	return 0
}

func (p *Parser) readShare(name, typed string) (float64, error) {
	share, form, err := numparse.Share(typed)
	switch bare := (bareShare{name, numparse.Plain(typed), share}); {
	case err != nil:
	case form == numparse.BarePercentage:
		p.percentage = bare
	case form == numparse.BareFraction:
		p.fraction = bare
	}
	return share, err
}
