package git

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestExistingFindsLooseAndPackedBlobsAmongFewOrMany(t *testing.T) {
	repo := newTestRepo(t)
	repo.write("packed\n", "packed")
	repo.git("add", "-A")
	repo.git("commit", "-qm", "start")
	repo.git("gc", "-q")
	repo.write("loose\n", "loose")
	out, err := repo.Output(nil, "hash-object", "-w", "packed", "loose")
	repo.check(err)
	want := slices.Sorted(strings.FieldsSeq(string(out)))
	for _, missing := range []int{3, 1000} {
		ids := slices.Clone(want)
		for i := range missing {
			ids = append(ids, fmt.Sprintf("%040x", i+1))
		}
		got, err := Existing(repo.Client, ids)
		repo.check(err)
		if !slices.Equal(got, want) {
			t.Errorf("beside %d missing blobs, got %q, want %q", missing, got, want)
		}
	}
}
