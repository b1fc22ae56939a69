package store

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.etcd.io/bbolt"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func written(t *testing.T, documents Documents) (path string, data []byte) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "state.db")
	must(t, Write(path, documents))
	data, err := os.ReadFile(path)
	must(t, err)
	return path, data
}

func TestWriteChangesOnlyTheDocumentsItNames(t *testing.T) {
	path, _ := written(t, Documents{Records: []byte("1"), Journal: []byte("2"), Undo: []byte("3")})
	must(t, Write(path, Documents{Journal: nil, Undo: []byte("4")}))
	found, err := Read(path, Records, Journal, Writing, Undo)
	if must(t, err); len(found) != 2 || string(found[Records]) != "1" || string(found[Undo]) != "4" {
		t.Errorf("got %q", found)
	}
}

func TestReadMakesNoStore(t *testing.T) {
	dir := t.TempDir()
	found, err := Read(filepath.Join(dir, "state.db"), Records)
	if files, _ := os.ReadDir(dir); err != nil || len(found)+len(files) > 0 {
		t.Errorf("got %q, %v and the files %v", found, err, files)
	}
}

func TestANewerStoreIsLeftAlone(t *testing.T) {
	path, before := written(t, Documents{version: []byte("2")})
	_, readErr := Read(path, Records)
	for _, err := range []error{readErr, Write(path, Documents{Records: []byte("1")})} {
		if err == nil || errors.Is(err, ErrDamaged) || !strings.Contains(err.Error(), "newer x7") {
			t.Errorf("got %v", err)
		}
	}
	if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
		t.Error("the file has changed")
	}
}

func TestAnotherProgramsDatabaseIsDamaged(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state.db")
	db, err := bbolt.Open(path, 0o600, nil)
	must(t, err)
	must(t, db.Update(func(tx *bbolt.Tx) error { return put(tx, "theirs", []byte("1")) }))
	must(t, db.Close())
	if _, err := Read(path, Records); !errors.Is(err, ErrDamaged) {
		t.Errorf("got %v", err)
	}
}

func TestDamageIsReportedAndNeverReturnedAsARecord(t *testing.T) {
	records := []byte(`"` + strings.Repeat("the user's own bytes ", 500) + `"`)
	_, good := written(t, Documents{Records: records})
	damaged := [][]byte{[]byte("text"), bytes.Replace(good, []byte("user's"), []byte("loser'"), 1)}
	random := rand.NewChaCha8([32]byte{7})
	for at := 0; at < len(good); at += 4096 {
		noisy, zeroed := bytes.Clone(good), bytes.Clone(good)
		_, _ = random.Read(noisy[at:])
		clear(zeroed[at:])
		damaged = append(damaged, noisy, zeroed, good[:at+100])
	}
	reported := 0
	for i, data := range damaged {
		path := filepath.Join(t.TempDir(), "state.db")
		must(t, os.WriteFile(path, data, 0o600))
		found, err := Read(path, Records)
		if errors.Is(err, ErrDamaged) {
			reported++
		} else if err != nil || !bytes.Equal(found[Records], records) {
			t.Errorf("case %d: got %.40q, %v", i, found[Records], err)
		}
	}
	if reported < 10 {
		t.Errorf("only %d of %d cases were reported", reported, len(damaged))
	}
}
