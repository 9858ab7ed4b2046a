package schedule

import (
	"errors"
	"regexp"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // The image has no zone files.
)

var (
	windowParts = regexp.MustCompile(`^(?:([^\d]+) )?(\d[^ -]*)-(\d[^ ]*)(?: (.+))?$`)
	separator   = regexp.MustCompile(` ?([-–,]) ?`)
)

// ParseWindow reads "Mon-Fri 09:00-16:00 Europe/Berlin". The days are a list of names and ranges, and
// default to all. A window that ends at an earlier time than it begins ends on the next day. An error reads
// "cause; remedy", and does not quote the text.
func ParseWindow(text string) (w Window, err error) {
	w.text = strings.ReplaceAll(separator.ReplaceAllString(strings.Join(strings.Fields(text), " "), "$1"), "–", "-")
	parts := windowParts.FindStringSubmatch(w.text)
	if parts == nil {
		return w, errors.New(`it is not a window; write days, times and a zone, in quotes, such as "Mon-Fri 09:00-16:00 Europe/Berlin"`)
	}
	if w.days, err = parseDays(parts[1]); err != nil {
		return w, err
	}
	if w.begins, w.length, err = parseTimes(parts[2], parts[3]); err != nil {
		return w, err
	}
	w.zone, err = loadZone(parts[4])
	return w, err
}

func parseDays(list string) (days [7]bool, err error) {
	if list == "" {
		list = "Mon-Sun"
	}
	for span := range strings.SplitSeq(list, ",") {
		from, to, isRange := strings.Cut(span, "-")
		if !isRange {
			to = from
		}
		first, last := weekday(from), weekday(to)
		if first < 0 || last < 0 {
			return days, errors.New("its days are not understood; write English names, such as Mon-Fri, Sat,Sun or Tue")
		}
		for d := first; d != last; d = (d + 1) % 7 {
			days[d] = true
		}
		days[last] = true
	}
	return days, nil
}

// weekday takes a day's name, or three or more of its first letters. It returns -1 for anything else.
func weekday(name string) time.Weekday {
	for d := time.Sunday; d <= time.Saturday; d++ {
		if len(name) >= 3 && strings.HasPrefix(strings.ToLower(d.String()), strings.ToLower(name)) {
			return d
		}
	}
	return -1
}

func parseTimes(from, to string) (begins, length time.Duration, err error) {
	begins, beginsOK := sinceMidnight(from)
	ends, endsOK := sinceMidnight(to)
	switch {
	case to == "24:00" && beginsOK:
		return begins, day - begins, nil
	case !beginsOK || !endsOK:
		return 0, 0, errors.New("its times are not understood; write each as HH:MM on the 24-hour clock, from 00:00 to 24:00")
	case begins == ends:
		return 0, 0, errors.New("it ends when it begins; write another end, or 00:00-24:00 for whole days")
	}
	return begins, (ends - begins + day) % day, nil
}

func sinceMidnight(text string) (time.Duration, bool) {
	t, err := time.Parse("15:04", text)
	return time.Duration(t.Hour())*time.Hour + time.Duration(t.Minute())*time.Minute, err == nil
}

// zones caches the time zones, because a window is parsed again each time that its binding is loaded.
var zones sync.Map

func loadZone(name string) (*time.Location, error) {
	if zone, ok := zones.Load(name); ok {
		return zone.(*time.Location), nil
	}
	switch strings.ToLower(name) {
	case "", "local":
		return nil, errors.New("it names no time zone, and wobump does not use the server's; add one, such as Europe/Berlin or UTC")
	case "utc":
		return time.UTC, nil
	}
	zone, err := time.LoadLocation(name)
	if err != nil {
		return nil, errors.New("its time zone is not known; write an IANA name with its capitals, such as Europe/Berlin or America/New_York, or UTC")
	}
	zones.Store(name, zone)
	return zone, nil
}
