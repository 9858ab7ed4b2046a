package sim

import (
	"fmt"
	"net/http"
	"strings"
)

// A release is one version of a module in the private registry.
type release struct {
	Version string `json:"version"`
	archive Archive
}

// PublishModule adds a version of the module "name/provider" to the organization's private registry, and returns the
// source by which code calls it. Versions are listed in the order of their publishing, not by number.
func (w *World) PublishModule(module, version string, code Code) (source string) {
	defer w.enter()()
	if w.release(module, version) != nil {
		panic(fmt.Sprintf("sim: module %s has the version %s already", module, version))
	}
	w.modules[module] = append(w.modules[module], &release{Version: version, archive: code.Pack()})
	return terraformHost + "/" + Organization + "/" + module
}

func (w *World) release(module, version string) *release {
	return find(w.modules[module], func(r *release) bool { return r.Version == version })
}

// module returns the "name/provider" of the organization's module that a request names, or nothing.
func (r *request) module() string {
	if !strings.EqualFold(r.PathValue("namespace"), Organization) {
		return ""
	}
	return r.PathValue("module") + "/" + r.PathValue("provider")
}

func (w *World) listModuleVersions(r *request) Reply {
	type module struct {
		Source   string     `json:"source"`
		Versions []*release `json:"versions"`
	}
	releases := w.modules[r.module()]
	if releases == nil {
		return terraformError(http.StatusNotFound)
	}
	return jsonReply(http.StatusOK, map[string][]module{"modules": {{Organization + "/" + r.module(), releases}}})
}

// downloadModule names the place of the archive in a header, and does not redirect.
func (w *World) downloadModule(r *request) Reply {
	release := w.release(r.module(), r.PathValue("version"))
	if release == nil {
		return terraformError(http.StatusNotFound)
	}
	link := w.link(blob{body: release.archive, op: OpReadArchive, subject: r.module()})
	return Reply{Status: http.StatusNoContent, Header: http.Header{"X-Terraform-Get": {link}}}
}
