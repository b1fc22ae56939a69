package transcript

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/tidwall/gjson"

	"github.com/x7-code-line/x7/schemas"
)

const (
	// maxEncodedName is the length at which an encoded path is cut. A dash and a hash follow the cut.
	maxEncodedName = 200
	// maxResumeDays bounds the search for a conversation that began before the time asked for and was resumed
	// after it. Appending to a file leaves no mark on its folder, so each file of those days must be looked at.
	maxResumeDays = 30
	// maxHashedDepth is how many levels beneath a repository's root are tried against the hashed folder names.
	maxHashedDepth = 2
	maxIndexSize   = 8 << 20

	uuidLength = 36
)

// folder is a folder of transcripts.
type folder struct {
	path       string
	workingDir string // where its conversations were held; "" if each file says so itself
}

// folders returns the folders that may hold a conversation in root which was active after since.
func folders(format schemas.Transcripts, userDir, root string, since time.Time) []folder {
	top := filepath.Join(userDir, format.Dir)
	switch format.Layout {
	case schemas.ByEncodedPath:
		return encodedFolders(top, format.Chats, root)
	case schemas.ByConversation:
		return activeFolders(format, userDir, since)
	case schemas.ByDay:
		return append(dayFolders(top, since), archiveFolders(filepath.Join(userDir, format.Archive), since)...)
	case schemas.ByProjectIndex:
		return append(indexedFolders(top, filepath.Join(userDir, format.Index), root), hashedFolders(top, root, since)...)
	default:
		return nil
	}
}

// idInName returns the id that a transcript's name holds, or "". In the ByDay layout, a subagent's file
// has its own id there and its parent's inside.
func idInName(layout schemas.TranscriptLayout, name string) string {
	id := strings.TrimSuffix(name, ".jsonl")
	if layout == schemas.ByDay {
		id = id[min(len(id), len("rollout-2006-01-02T15-04-05-")):]
	}
	if len(id) != uuidLength || strings.Count(id, "-") != 4 || id[8] != '-' {
		return ""
	}
	return id
}

// encodedFolders returns the folders whose names could stand for root or a folder beneath it.
// The encoding cannot tell repo/sub from repo-sub, so only the files inside can settle it.
func encodedFolders(top, chats, root string) []folder {
	prefix := encodePath(strings.TrimRight(root, `/\`))
	prefix = prefix[:min(len(prefix), maxEncodedName)]

	var found []folder
	for _, entry := range list(top) {
		name := encodePath(entry.Name()) // Some editors replace only the slashes.
		// Windows spells one path in either letter case.
		if len(name) < len(prefix) || !strings.EqualFold(name[:len(prefix)], prefix) {
			continue
		}
		if len(name) == len(prefix) || name[len(prefix)] == '-' {
			found = append(found, folder{path: filepath.Join(top, entry.Name(), chats)})
		}
	}
	return found
}

// encodePath replaces all but ASCII letters and digits with dashes. The editor is written in JavaScript,
// which counts in UTF-16, so an emoji becomes two dashes.
func encodePath(path string) string {
	var name strings.Builder
	for _, r := range path {
		if ('a' <= r && r <= 'z') || ('A' <= r && r <= 'Z') || ('0' <= r && r <= '9') {
			name.WriteRune(r)
		} else {
			name.WriteString("--"[:utf16.RuneLen(r)])
		}
	}
	return name.String()
}

// activeFolders returns the folders of the conversations whose transcripts have changed after since.
func activeFolders(format schemas.Transcripts, userDir string, since time.Time) []folder {
	var found []folder
	for _, entry := range list(filepath.Join(userDir, format.Dir)) {
		file := format.FileOf(userDir, entry.Name())
		if modified(file).After(since) {
			found = append(found, folder{path: filepath.Dir(file)})
		}
	}
	return found
}

// dayFolders returns the folders of the days from maxResumeDays before since, up to the latest.
func dayFolders(top string, since time.Time) []folder {
	first := strings.Split(since.AddDate(0, 0, -maxResumeDays).UTC().Format(time.DateOnly), "-")
	var found []folder
	var descend func(dir string, date []string)
	descend = func(dir string, date []string) {
		if len(date) == len(first) {
			found = append(found, folder{path: dir})
			return
		}
		for _, entry := range list(dir) {
			longer := append(slices.Clip(date), entry.Name())
			if slices.Compare(longer, first[:len(longer)]) >= 0 {
				descend(filepath.Join(dir, entry.Name()), longer)
			}
		}
	}
	descend(top, nil)
	return found
}

// archiveFolders returns the archive if anything was moved into it after since. Its files no longer change,
// so otherwise none of them was active after since.
func archiveFolders(archive string, since time.Time) []folder {
	if !modified(archive).After(since) {
		return nil
	}
	return []folder{{path: archive}}
}

// indexedFolders returns the folders that the index gives for root and the folders beneath it.
func indexedFolders(top, index, root string) []folder {
	file, _ := openRegular(index)
	if file == nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	data, _ := io.ReadAll(io.LimitReader(file, maxIndexSize))

	var found []folder
	for dir, name := range gjson.GetBytes(data, "projects").ForEach {
		if isWithin(root, dir.Str) && filepath.IsLocal(name.Str) {
			found = append(found, folder{path: chatsFolder(top, name.Str), workingDir: dir.Str})
		}
	}
	return found
}

// hashedFolders returns the folders that older versions named by the SHA-256 of the working folder. A hash cannot
// be reversed, so it is compared with those of the folders in root. That is done only while such folders are in use.
func hashedFolders(top, root string, since time.Time) []folder {
	inUse := map[string]bool{}
	earliest := since.AddDate(0, 0, -maxResumeDays)
	for _, entry := range list(top) {
		if len(entry.Name()) != hex.EncodedLen(sha256.Size) {
			continue
		}
		changed := modified(chatsFolder(top, entry.Name()))
		if !changed.IsZero() && changed.After(earliest) {
			inUse[entry.Name()] = true
		}
	}
	if len(inUse) == 0 {
		return nil
	}

	var found []folder
	for _, dir := range withSubfolders(root, maxHashedDepth) {
		sum := sha256.Sum256([]byte(dir))
		if name := hex.EncodeToString(sum[:]); inUse[name] {
			found = append(found, folder{path: chatsFolder(top, name), workingDir: dir})
		}
	}
	return found
}

// withSubfolders returns dir and the folders down to depth levels beneath it, other than hidden ones.
func withSubfolders(dir string, depth int) []string {
	dirs := []string{dir}
	if depth == 0 {
		return dirs
	}
	for _, entry := range list(dir) {
		if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			dirs = append(dirs, withSubfolders(filepath.Join(dir, entry.Name()), depth-1)...)
		}
	}
	return dirs
}

func chatsFolder(top, project string) string {
	return filepath.Join(top, project, "chats")
}
