package docs

import (
	"fmt"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

var (
	fencedBlock = regexp.MustCompile("(?ms)^ *```.*?^ *```$")
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.+)$`)
	namedAnchor = regexp.MustCompile(`<a (?:id|name)="([^"]+)"`)
	notInAnchor = regexp.MustCompile(`\]\([^)]*\)|[^\pL\pN _-]`)
	// mention is a page that a message, a comment or an alert names.
	mention = regexp.MustCompile(`\bdocs/[a-z/-]+\.md(#[\w-]+)?`)
)

func TestEveryLinkResolves(t *testing.T) {
	pages, linked := markdown(t), map[string]bool{}
	for name, page := range pages {
		for _, found := range link.FindAllStringSubmatch(fencedBlock.ReplaceAllString(page, ""), -1) {
			if strings.Contains(found[1], "://") {
				continue
			}
			file, anchor, _ := strings.Cut(found[1], "#")
			target := name
			if file != "" {
				target = path.Join(path.Dir(name), file)
				linked[target] = true
			}
			if err := resolve(pages, target, anchor); err != nil {
				t.Errorf("%s links to %s: %v", name, found[1], err)
			}
		}
	}
	for name := range pages {
		if strings.HasPrefix(name, "docs/") && !linked[name] {
			t.Errorf("no page links to %s", name)
		}
	}
}

func TestEveryPageThatTheSourceNamesExists(t *testing.T) {
	pages := markdown(t)
	for name, text := range files(t, ".go", ".js", ".yaml", ".json", ".tf", ".txt") {
		if strings.HasPrefix(name, "test/released/") {
			continue
		}
		for _, found := range mention.FindAllString(text, -1) {
			file, anchor, _ := strings.Cut(found, "#")
			if err := resolve(pages, file, anchor); err != nil {
				t.Errorf("%s names %s: %v", name, found, err)
			}
		}
	}
}

// resolve returns an error unless the file exists, and has the anchor if there is one.
func resolve(pages map[string]string, file, anchor string) error {
	if _, err := os.Stat(path.Join(root, file)); err != nil || anchor == "" {
		return err
	}
	if !anchors(pages[file])[anchor] {
		return fmt.Errorf("%s has no such heading", file)
	}
	return nil
}

// anchors returns the places in a page that GitHub can link to.
func anchors(page string) map[string]bool {
	page = fencedBlock.ReplaceAllString(page, "")
	all := map[string]bool{}
	for _, found := range heading.FindAllStringSubmatch(page, -1) {
		all[strings.ReplaceAll(strings.ToLower(notInAnchor.ReplaceAllString(found[1], "")), " ", "-")] = true
	}
	for _, found := range namedAnchor.FindAllStringSubmatch(page, -1) {
		all[found[1]] = true
	}
	return all
}
