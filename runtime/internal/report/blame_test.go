package report

import "testing"

func TestNumberedRange(t *testing.T) {
	for span, want := range map[string][2]int{
		"2,4": {2, 4}, "4,2": {2, 4}, "8": {8, 10}, "8,": {8, 10}, ",3": {1, 3}, "2,+3": {2, 4}, "5,-2": {4, 5}, "2,-9": {1, 2}, "9,99": {9, 10},
		"11": {}, "11,12": {}, "0,2": {}, "2,+0": {}, "/text/": {},
	} {
		if first, last, valid := numberedRange(span, 10); valid != (want[0] > 0) || valid && [2]int{first, last} != want {
			t.Errorf("%s: got %d to %d (%v), want %v", span, first, last, valid, want)
		}
	}
}
