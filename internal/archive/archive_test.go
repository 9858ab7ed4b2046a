package archive_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/wobump/wobump/internal/archive"
)

const mib = 1 << 20

var limits = archive.Limits{Packed: 4 * mib, Unpacked: 2 * mib, Kept: mib, Entries: 20}

type entry struct {
	kind       byte
	name, text string
}

func file(name, content string) entry { return entry{tar.TypeReg, name, content} }
func link(name, target string) entry  { return entry{tar.TypeSymlink, name, target} }

func pack(entries ...entry) []byte {
	var packed bytes.Buffer
	zipped := must(gzip.NewWriterLevel(&packed, gzip.NoCompression))
	w := tar.NewWriter(zipped)
	for _, e := range entries {
		header, content := &tar.Header{Typeflag: e.kind, Name: e.name, Linkname: e.text}, ""
		if e.kind == tar.TypeReg {
			header.Linkname, header.Size, content = "", int64(len(e.text)), e.text
		}
		must(0, w.WriteHeader(header))
		must(io.WriteString(w, content))
	}
	must(0, errors.Join(w.Close(), zipped.Close()))
	return packed.Bytes()
}

func isCode(name string) bool { return strings.HasSuffix(name, ".tf") }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestOnlyWantedFilesAreKept(t *testing.T) {
	packed := pack(entry{kind: tar.TypeDir, name: "./"}, file("./main.tf", "old"), file("/a//b.tf", ""), file(".env", "planted"),
		entry{kind: tar.TypeDir, name: "folder.tf/"}, entry{kind: tar.TypeFifo, name: "pipe.tf"},
		link("main.tf", "gone"), file("main.tf", "new"), entry{tar.TypeLink, "main.tf", "./main.tf"})
	padded := slices.Concat(packed, make([]byte, 512))
	a := must(archive.Read(bytes.NewReader(padded), limits, isCode))
	if got := slices.Sorted(maps.Keys(a.Files)); !slices.Equal(got, []string{"a/b.tf", "main.tf"}) || string(a.Files["main.tf"]) != "new" || len(a.Links) > 0 {
		t.Errorf("kept %q and %q", a.Files, a.Links)
	}
}

func TestAnArchiveThatCannotBeRead(t *testing.T) {
	sound := pack(file("main.tf", "planted"))
	half := strings.Repeat("x", mib/2)
	for _, tt := range []struct {
		name   string
		packed []byte
		want   string
	}{
		{"an empty stream", nil, "not a .tar.gz"},
		{"a page", []byte("<html>planted</html>"), "not a .tar.gz"},
		{"half an archive", sound[:len(sound)/2], "damaged"},
		{"a wrong checksum", bytes.Replace(sound, []byte("planted"), []byte("changed"), 1), "damaged"},
		{"a path above the top", pack(file("a/../../planted.txt", "")), "points outside"},
		{"a backslash", pack(file(`planted\main.tf`, "")), "backslash"},
		{"too much code", pack(file("a.tf", half), file("b.tf", half)), "code and links that add up to more than 1 MiB"},
		{"too long links", pack(link("a", half), link("b", half)), "code and links that add up to more than 1 MiB"},
		{"too much of anything", pack(slices.Repeat([]entry{file("a.bin", half)}, 4)...), "unpacks to more than 2 MiB"},
		{"too many entries", pack(slices.Repeat([]entry{file("a", "")}, 21)...), "more than 20 entries"},
		{"a stream that unpacks to nothing", bytes.Repeat([]byte("\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff\x03\x00\x00\x00\x00\x00\x00\x00\x00\x00"), mib/4), "larger than 4 MiB"},
	} {
		_, err := archive.Read(bytes.NewReader(tt.packed), limits, isCode)
		if _, ok := errors.AsType[archive.ContentError](err); !ok || !strings.Contains(err.Error(), tt.want) || strings.Contains(err.Error(), "planted") {
			t.Errorf("%s: got %v, want a ContentError that says %q", tt.name, err, tt.want)
		}
	}
	if _, err := archive.Read(bytes.NewReader(pack(slices.Repeat([]entry{file("a", "")}, 20)...)), limits, isCode); err != nil {
		t.Errorf("at the limit: %v", err)
	}
}

func TestABrokenStreamIsNoFaultOfTheArchive(t *testing.T) {
	sound := pack(file("main.tf", "x"))
	for _, length := range []int{0, 5, 600, len(sound) - 1} {
		_, err := archive.Read(io.MultiReader(bytes.NewReader(sound[:length]), iotest.ErrReader(io.ErrUnexpectedEOF)), limits, isCode)
		if !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("after %d bytes: got %v", length, err)
		}
	}
}

func TestLinks(t *testing.T) {
	files := must(must(archive.Read(bytes.NewReader(pack(
		link("envs/prod/shared.tf", "../../lib/deep/a.tf"), file("lib/deep/a.tf", "a"), file("lib/b.tf", "b"), file("notes.txt", "planted"),
		link("deep", "lib/deep"), link("parent.tf", "deep/../b.tf"), link("chain.tf", "parent.tf"), entry{tar.TypeLink, "envs/hard.tf", "./lib/b.tf"},
		link("up.tf", "../lib/b.tf"), link("top", "."), link("around.tf", "top/../lib/b.tf"), link("absolute.tf", "/lib/b.tf"),
		link("loop.tf", "loop.tf"), link("notes.tf", "notes.txt"),
	)), limits, isCode)).FS())
	for name, want := range map[string]string{
		"envs/prod/shared.tf": "a", "deep/a.tf": "a", "parent.tf": "b", "chain.tf": "b", "envs/hard.tf": "b",
		"up.tf": "points outside", "around.tf": "points outside", "absolute.tf": "points outside", "loop.tf": "loop of links", "notes.tf": "not Terraform code",
		"../lib/b.tf": "invalid", "deep/none.tf": "does not exist",
	} {
		content, err := fs.ReadFile(files, name)
		if string(content) != want && (err == nil || len(want) == 1 || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: got %q and %v, want %q", name, content, err, want)
		}
		if errors.Is(err, fs.ErrNotExist) != (want == "does not exist") {
			t.Errorf("%s: only a file that is certainly absent may be missing, got %v", name, err)
		}
	}
	for dir, want := range map[string]string{"deep": "a.tf", "envs/prod": "shared.tf"} {
		if entries := must(fs.ReadDir(files, dir)); len(entries) != 1 || entries[0].Name() != want {
			t.Errorf("%s holds %v, want %s", dir, entries, want)
		}
	}
}
