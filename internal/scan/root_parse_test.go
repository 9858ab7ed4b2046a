package scan_test

import (
	"testing"
	"testing/fstest"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/scan"
)

func TestAnEvaluationLeavesWhatIsParsedAsTheFileHasIt(t *testing.T) {
	root := scan.Archive(fstest.MapFS{
		"main.tf":     {Data: []byte("resource \"a\" \"b\" {\n  lifecycle {}\n  old {}\n}\n")},
		"override.tf": {Data: []byte("resource \"a\" \"b\" {\n  x = 1\n  lifecycle { ignore_changes = all }\n  new {}\n}\n")},
	}, code.Inputs{}, nil)
	if _, err := root.Report(); err != nil {
		t.Fatal(err)
	}
	_, file, err := root.Parse("main.tf")
	if err != nil {
		t.Fatal(err)
	}
	if b := file.Blocks[0].Body; len(b.Attributes) > 0 || len(b.Blocks) != 2 || len(b.Blocks[0].Body.Attributes) > 0 {
		t.Error("main.tf has taken on some of its override")
	}
}
