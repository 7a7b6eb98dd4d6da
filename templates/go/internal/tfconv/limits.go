package tfconv

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf8"
)

// A check gives what a value must do, such as "be at least 1", or "" if it does. As on the server, a limit on numbers
// lets a string pass, and the other way round. No check quotes the value, which may be sensitive.
type check func(wire any) (demand string)

func (t *Type) must(pass check) *Type {
	t.checks = append(t.checks, pass)
	return t
}

func unless(holds bool, format string, arguments ...any) string {
	if holds {
		return ""
	}
	return fmt.Sprintf(format, arguments...)
}

// Deprecating warns of a configuration that has this value.
func (t *Type) Deprecating(value, warning string) *Type {
	if t.deprecated == nil {
		t.deprecated = map[string]string{}
	}
	t.deprecated[value] = warning
	return t
}

// OneOf allows only these values.
func (t *Type) OneOf(values ...any) *Type {
	return t.must(func(wire any) string {
		if slices.ContainsFunc(values, func(value any) bool { return t.Equivalent(value, wire) }) {
			return ""
		}
		quoted := make([]string, len(values))
		for i, value := range values {
			quoted[i] = quote(value)
		}
		return "be one of " + strings.Join(quoted, ", ")
	})
}

func quote(scalar any) string {
	if text, isString := scalar.(string); isString {
		return strconv.Quote(text)
	}
	text, _ := json.Marshal(scalar)
	return string(text)
}

// Min is the lowest number allowed.
func (t *Type) Min(limit float64) *Type {
	return t.bound("at least", limit, func(number float64) bool { return number >= limit })
}

// Max is the highest number allowed.
func (t *Type) Max(limit float64) *Type {
	return t.bound("at most", limit, func(number float64) bool { return number <= limit })
}

// Above is an exclusive Min.
func (t *Type) Above(limit float64) *Type {
	return t.bound("more than", limit, func(number float64) bool { return number > limit })
}

// Below is an exclusive Max.
func (t *Type) Below(limit float64) *Type {
	return t.bound("less than", limit, func(number float64) bool { return number < limit })
}

func (t *Type) bound(words string, limit float64, holds func(float64) bool) *Type {
	return t.must(func(wire any) string {
		text, _ := numberText(wire)
		number, err := strconv.ParseFloat(text, 64)
		return unless(err != nil || holds(number), "be %s %s", words, quote(limit))
	})
}

// MultipleOf allows only multiples of a number.
func (t *Type) MultipleOf(factor float64) *Type {
	return t.must(func(wire any) string {
		number, isNumber := exactNumber(wire)
		step, _ := exactNumber(factor)
		return unless(!isNumber || factor == 0 || number.Quo(number, step).IsInt(), "be a multiple of %s", quote(factor))
	})
}

// MinSize is the lowest number of characters, items or keys.
func (t *Type) MinSize(limit int64) *Type {
	return t.must(func(wire any) string {
		_, most, unit := size(wire)
		return unless(unit == "" || most >= limit, "have at least %s", count(limit, unit))
	})
}

// MaxSize is the highest number of characters, items or keys.
func (t *Type) MaxSize(limit int64) *Type {
	return t.must(func(wire any) string {
		least, _, unit := size(wire)
		return unless(least <= limit, "have at most %s", count(limit, unit))
	})
}

// size is a range, because an unknown entry may turn out to be null.
func size(wire any) (least, most int64, unit string) {
	switch value := wire.(type) {
	case string:
		least, unit = int64(utf8.RuneCountInString(value)), "character"
	case []any:
		least, unit = int64(len(value)), "item"
	case map[string]any:
		for _, entry := range value {
			if !isUnknown(entry) {
				least++
			}
		}
		return least, int64(len(value)), "key"
	}
	return least, least, unit
}

func count(number int64, unit string) string {
	if number != 1 {
		unit += "s"
	}
	return fmt.Sprintf("%d %s", number, unit)
}

// Matching demands that a string holds a match of a regular expression.
func (t *Type) Matching(pattern string) *Type {
	compiled := sync.OnceValues(func() (*regexp.Regexp, error) { return regexp.Compile(pattern) })
	return t.must(func(wire any) string {
		text, isString := wire.(string)
		expression, err := compiled()
		if err != nil {
			return fmt.Sprintf("match a pattern that the provider cannot read (%v)", err)
		}
		return unless(!isString || expression.MatchString(text), "match the pattern %s", pattern)
	})
}

var percentSyntax = regexp.MustCompile(`^(100|[1-9]?[0-9])%$`)

// CountOrPercent allows a whole number from 0, or 0% to 100%.
func (t *Type) CountOrPercent() *Type {
	return t.must(func(wire any) string {
		number, isNumber := wire.(int64)
		text, _ := wire.(string)
		holds := isNumber && number >= 0 || percentSyntax.MatchString(text)
		return unless(holds, `be a whole number from 0, or a percentage from "0%%" to "100%%"`)
	})
}

func beQuantity(wire any) string {
	text, _ := Text(wire)
	_, ok := parseQuantity(text)
	return unless(ok, `be a quantity, such as "500m" or "1Gi"`)
}

func beTime(wire any) string {
	text, _ := Text(wire)
	_, err := parseTime(text)
	return unless(err == nil, `be an RFC 3339 time, such as "2030-01-31T12:00:00Z"`)
}

func beDuration(wire any) string {
	text, _ := Text(wire)
	_, err := time.ParseDuration(text)
	return unless(err == nil, `be a duration, such as "30s" or "1h30m"`)
}

func beObject(wire any) string {
	return unless(asMap(wire) != nil, "be a JSON object, such as the result of jsonencode({ ... })")
}
