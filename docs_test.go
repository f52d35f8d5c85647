package gclab

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

const tutorialModule = "examples/generational"

// docPage is what the tests need of a Markdown file.
type docPage struct {
	links, anchors []string
	// code holds the blocks and the inline spans, in order.
	code []snippet
}

// snippet is a piece of code. An inline one has no language.
type snippet struct{ language, text string }

// readPages returns every Markdown file of the project by its path.
func readPages(t *testing.T) map[string]docPage {
	pages := map[string]docPage{}
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".md" {
			return err
		}
		source, err := os.ReadFile(path)
		pages[path] = parsePage(source)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return pages
}

func parsePage(source []byte) (p docPage) {
	markdown := goldmark.New(goldmark.WithExtensions(extension.Table), goldmark.WithParserOptions(parser.WithAutoHeadingID()))
	_ = ast.Walk(markdown.Parser().Parse(text.NewReader(source)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Link:
			p.links = append(p.links, string(node.Destination))
		case *ast.Image:
			p.links = append(p.links, string(node.Destination))
		case *ast.Heading:
			id, _ := node.AttributeString("id")
			p.anchors = append(p.anchors, string(id.([]byte)))
		case *ast.FencedCodeBlock:
			p.code = append(p.code, snippet{string(node.Language(source)), string(node.Lines().Value(source))})
		case *ast.CodeSpan:
			first, last := node.FirstChild().(*ast.Text), node.LastChild().(*ast.Text)
			p.code = append(p.code, snippet{text: strings.ReplaceAll(string(source[first.Segment.Start:last.Segment.Stop]), "\n", " ")})
		}
		return ast.WalkContinue, nil
	})
	return p
}

func TestTutorialsQuoteTheExample(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(tutorialModule, "*.go"))
	var sources []string
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		sources = append(sources, string(source))
	}
	pages := readPages(t)
	for _, path := range []string{"docs/tutorial.md", "docs/tutorial-policy.md"} {
		quotes := slices.DeleteFunc(pages[path].code, func(s snippet) bool { return s.language != "go" })
		if len(quotes) == 0 {
			t.Errorf("%s quotes no code", path)
		}
		for _, quote := range quotes {
			if !slices.ContainsFunc(sources, func(source string) bool { return strings.Contains(source, quote.text) }) {
				t.Errorf("%s quotes code that is not in %s:\n%s", path, tutorialModule, quote.text)
			}
		}
	}
}
