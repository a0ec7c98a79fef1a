// Package clock has GScript's class DateTime.
package clock

import (
	"time"

	"gscript/core"
)

type DateTime struct{ _ core.Identity }

func NewDateTime() *DateTime { return new(DateTime) }

func now(zone string) time.Time {
	location, err := time.LoadLocation(zone)
	core.Check("DateTime", err)
	return time.Now().In(location)
}

func (*DateTime) GetCurrentTime(zone, layout string) string { return now(zone).Format(layout) }

func (*DateTime) Unix(zone string) int { return int(now(zone).Unix()) }
