package store

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	bolt "go.etcd.io/bbolt"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func filled(t *testing.T, records int) *Store {
	s := &Store{Path: filepath.Join(t.TempDir(), "db"), Version: 1}
	must(t, s.Update(func(tx *Tx) error {
		for i := range records {
			tx.Put("b", fmt.Sprint("k", i), []byte(fmt.Sprint(i)))
		}
		return nil
	}))
	return s
}

func list(s *Store) (string, error) {
	var all []string
	err := s.Update(func(tx *Tx) error {
		all = nil
		for key, value := range tx.Scan("b", "k") {
			all = append(all, key+"="+string(value))
		}
		return nil
	})
	return strings.Join(all, " "), err
}

func content(t *testing.T, path string) []byte {
	data, err := os.ReadFile(path)
	must(t, err)
	return data
}

func TestWorkSeesItsWritesWhetherOrNotTheyCanBeKept(t *testing.T) {
	for _, readOnly := range []bool{false, true} {
		s := filled(t, 3)
		s.ReadOnly = readOnly
		before := content(t, s.Path)
		must(t, s.Update(func(tx *Tx) error {
			tx.Delete("b", "k0")
			tx.Put("b", "k1", []byte("new"))
			tx.Put("b", "k11", nil)
			tx.Put("b", "other", []byte("x"))
			return nil
		}))
		if err := s.Update(func(tx *Tx) error { tx.Delete("b", "k2"); return os.ErrInvalid }); !errors.Is(err, os.ErrInvalid) {
			t.Errorf("failed work gives %v", err)
		}
		if got, err := list(s); err != nil || got != "k1=new k11= k2=2" {
			t.Errorf("read-only %v: %s, %v", readOnly, got, err)
		}
		if bytes.Equal(before, content(t, s.Path)) != readOnly {
			t.Errorf("read-only %v, and the file says otherwise", readOnly)
		}
	}
}

// Whatever part of the file is overwritten, it reads as it was, or is set aside whole.
func TestDamageIsNeverReadAsData(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	source := filled(t, 500)
	want, err := list(source)
	must(t, err)
	whole := bytes.TrimRight(content(t, source.Path), "\x00")
	resets := 0
	for round := range 40 {
		damaged := content(t, source.Path)
		if at := 2*4096 + random.IntN(len(whole)-2*4096); round%4 == 0 {
			damaged = damaged[:at]
		} else {
			for i := range damaged[at : at+200] {
				damaged[at+i] = byte(random.Uint32())
			}
		}
		reset := false
		s := &Store{Path: filepath.Join(t.TempDir(), "db"), Version: 1, OnReset: func(error) { reset = true }}
		must(t, os.WriteFile(s.Path, damaged, 0o600))
		got, err := list(s)
		aside, _ := filepath.Glob(s.Path + ".damaged-*")
		switch {
		case err != nil, !reset && got != want:
			t.Errorf("round %d: it reads as %.60s, %v", round, got, err)
		case reset && (got != "" || len(aside) != 1 || !bytes.Equal(content(t, aside[0]), damaged)):
			t.Errorf("round %d: %q were set aside, and it reads as %.60s", round, aside, got)
		case reset:
			resets++
		}
	}
	if resets == 0 {
		t.Error("no damage was ever found")
	}
}

func TestOtherDatabases(t *testing.T) {
	for bucket, want := range map[string]error{metaBucket: ErrNewer, "foreign": nil} {
		s := &Store{Path: filepath.Join(t.TempDir(), "db"), Version: 1}
		db, err := bolt.Open(s.Path, 0o600, nil)
		must(t, err)
		must(t, db.Update(func(tx *bolt.Tx) error {
			made, err := tx.CreateBucket([]byte(bucket))
			return errors.Join(err, made.Put([]byte(versionKey), []byte(fmt.Sprint(s.Version+1))))
		}))
		must(t, db.Close())
		before := content(t, s.Path)
		if err := s.Update(func(tx *Tx) error { tx.Put("b", "k", nil); return nil }); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", bucket, err, want)
		}
		kept := s.Path
		if aside, _ := filepath.Glob(s.Path + ".damaged-*"); want == nil && len(aside) == 1 {
			kept = aside[0]
		}
		if !bytes.Equal(before, content(t, kept)) {
			t.Errorf("%s: the file was changed", bucket)
		}
	}
}

func TestAHeldFileIsGivenUpOn(t *testing.T) {
	t.Parallel()
	s := filled(t, 1)
	db, err := bolt.Open(s.Path, 0o600, nil)
	must(t, err)
	if _, err := list(s); !errors.Is(err, ErrBusy) {
		t.Errorf("got %v", err)
	}
	must(t, db.Close())
	if got, err := list(s); got != "k0=0" || err != nil {
		t.Errorf("afterwards: %s, %v", got, err)
	}
}

func TestAPanicInTheWorkIsNotTakenForDamage(t *testing.T) {
	s := filled(t, 1)
	defer func() {
		if got, err := list(s); recover() != "bug" || got != "k0=0" || err != nil {
			t.Errorf("afterwards: %s, %v", got, err)
		}
	}()
	_ = s.Update(func(*Tx) error { panic("bug") })
}
