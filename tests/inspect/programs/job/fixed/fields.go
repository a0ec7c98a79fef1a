package job

import "strings"

// Longest gives the length of the longest field of a record.
func Longest(record string) (longest int) {
	for field := range strings.SplitSeq(record, ",") {
		longest = max(longest, len(field))
	}
	return longest
}

// Total adds up the longest fields of some records.
func Total(records []string) (total int) {
	for _, record := range records {
		total += Longest(record)
	}
	return total
}
