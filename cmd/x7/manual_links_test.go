package main

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	markdownLink    = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	markdownHeading = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor     = regexp.MustCompile(`[^\pL\pN_ -]`)
)

func TestEveryLinkInTheManualResolves(t *testing.T) {
	pages := readManual(t)
	for _, pattern := range []string{"examples/*.md", "examples/*/*.md"} {
		paths, err := filepath.Glob(filepath.Join(projectRoot, pattern))
		if err != nil {
			t.Fatal(err)
		}
		for _, path := range paths {
			pages[path] = readPage(t, path)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(pages)) {
		for _, link := range linksOf(pages[path]) {
			file, anchor, hasAnchor := strings.Cut(link, "#")
			target := path
			if file != "" {
				target = filepath.Join(filepath.Dir(path), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s: %v", path, link, err)
			} else if hasAnchor && !slices.Contains(anchorsOf(pages[target]), anchor) {
				t.Errorf("%s links to %s, and that page has no such heading", path, link)
			}
		}
	}
}

func TestTheREADMELinksToEveryPage(t *testing.T) {
	pages := readManual(t)
	links := linksOf(pages[filepath.Join(projectRoot, "README.md")])
	for path := range pages {
		name := filepath.Base(path)
		if name != "README.md" && !slices.Contains(links, "docs/"+name) {
			t.Errorf("the README has no link to docs/%s", name)
		}
	}
}

// linksOf returns a page's links to other files of the project, and to its own headings.
func linksOf(page string) (links []string) {
	for _, match := range markdownLink.FindAllStringSubmatch(fencedBlock.ReplaceAllString(page, ""), -1) {
		if !strings.Contains(match[1], "://") {
			links = append(links, match[1])
		}
	}
	return links
}

// anchorsOf names each heading as GitHub does: in lower case, without punctuation, and with a hyphen for each space.
func anchorsOf(page string) (anchors []string) {
	for _, match := range markdownHeading.FindAllStringSubmatch(fencedBlock.ReplaceAllString(page, ""), -1) {
		words := notInAnchor.ReplaceAllString(strings.ToLower(match[1]), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}
