package config

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/xhit/go-str2duration/v2"
)

// A number is decoded from its spelling, so 011 is eleven. The schema reports one that is not a number.
type number float64

func (n *number) UnmarshalText(text []byte) error {
	value, _ := strconv.ParseFloat(string(text), 64)
	*n = number(value)
	return nil
}

// count caps a huge number, whose writer meant "no limit".
func (n number) count() int { return int(min(n, math.MaxInt32)) }

// A boolean is decoded from its spelling, as a number is.
type boolean bool

func (b *boolean) UnmarshalText(text []byte) error {
	*b = boolean(strings.EqualFold(string(text), "true"))
	return nil
}

// oneOrMore is a list of texts, which may be written as a single text.
type oneOrMore struct {
	items  []string
	single bool
}

// UnmarshalJSON never fails, since that would stop the decoding of all that follows. The schema
// reports a value of the wrong type.
func (o *oneOrMore) UnmarshalJSON(text []byte) error {
	if o.single = text[0] != '['; o.single {
		text = []byte("[" + string(text) + "]")
	}
	_ = json.Unmarshal(text, &o.items)
	return nil
}

func (o oneOrMore) itemPlace(at place, i int) place {
	if o.single {
		return at
	}
	return at.item(i)
}

func duration(text string, at place) time.Duration {
	d, err := str2duration.ParseDuration(text)
	if err != nil {
		at.reject("the value is not a duration", "write a number and a unit (ms, s, m, h or d) with no space, such as 90s, 1.5h or 7d")
	} else if d < 0 {
		at.reject("the duration is negative", "remove the minus sign")
	}
	return d
}

func positiveDuration(text string, at place) time.Duration {
	d := duration(text, at)
	if d == 0 {
		at.reject("the duration must be above zero", "write a longer time, or remove the key")
	}
	return d
}
