package sandbox

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path"
	"slices"
)

// Evidence is every file and reply that Terraform and the server have produced, for searching for leaks. Its keys look
// like these:
//
//	db-prod/terraform.tfstate          a file in the lab's folder
//	db-prod/run-Ab3.tfplan/tfplan      a member of a saved plan, which is a zip file
//	GET /v1/audit                      a reply
type Evidence map[string][]byte

// GatherFiles collects the evidence in a folder.
func GatherFiles(dir string) (Evidence, error) {
	e := Evidence{}
	return e, e.addFiles("", os.DirFS(dir))
}

// Gather collects the lab's files and the server's replies. Call it only while no run is under way, or some may be
// missing.
func (l *Lab) Gather(ctx context.Context, server *Server) (Evidence, error) {
	e, err := GatherFiles(l.dir)
	if err != nil {
		return nil, fmt.Errorf("reading the lab's folder: %w", err)
	}
	rotations, err := server.AllRotations(ctx)
	if err != nil {
		return nil, err
	}
	routes := []string{"/v1/bindings", "/v1/rotations", "/v1/audit?limit=500"}
	for _, r := range rotations {
		routes = append(routes, "/v1/rotations/"+r.ID)
	}
	for _, route := range routes {
		if e["GET "+route], err = l.get(ctx, server, route); err != nil {
			return nil, fmt.Errorf("reading %s: %w", route, err)
		}
	}
	return e, nil
}

// Holding returns the places that hold a text, in order.
func (e Evidence) Holding(text string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(e)), func(place string) bool { return !bytes.Contains(e[place], []byte(text)) })
}

func (e Evidence) addFiles(prefix string, files fs.FS) error {
	return fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() { // The providers are links.
			return err
		}
		content, err := fs.ReadFile(files, name)
		if err != nil {
			return err
		}
		if path.Ext(name) != ".tfplan" {
			e[prefix+name] = content
			return nil
		}
		members, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		return e.addFiles(prefix+name+"/", members)
	})
}

// get returns a reply as it was sent, with any field that the generated client would drop.
func (l *Lab) get(ctx context.Context, server *Server, route string) ([]byte, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, server.URL+route, nil)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Authorization", "Bearer "+l.APIToken)
	res, err := server.Grid.Client.Do(req)
	if err != nil {
		return nil, err
	}
	defer res.Body.Close()
	if res.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("status %s", res.Status)
	}
	return io.ReadAll(res.Body)
}
