package sim

import "net/http"

type configurationAttributes struct {
	Status      ConfigurationStatus `json:"status"`
	Speculative bool                `json:"speculative"`
}

func (c *configuration) relation() relation { return relationTo("configuration-versions", c.id) }

func (c *configuration) object() object[configurationAttributes] {
	return object[configurationAttributes]{ID: c.id, Type: "configuration-versions", Attributes: configurationAttributes{Status: c.shownStatus()}}
}

// configurationOf returns the configuration that a request names, itself or by a run, or nil.
func (w *World) configurationOf(r *request) *configuration {
	if run := w.runOf(r); run != nil {
		return run.configuration
	}
	return w.configurations[r.PathValue("configuration")]
}

func (ws *Workspace) readConfiguration(r *request) Reply {
	return ws.world.configurationOf(r).object().reply(http.StatusOK)
}

func (ws *Workspace) downloadConfiguration(r *request) Reply {
	c := ws.world.configurationOf(r)
	if c.shownStatus() != ConfigurationUploaded || c.archive == nil {
		return terraformError(http.StatusNotFound)
	}
	link := ws.world.link(blob{body: c.archive, op: OpReadArchive, subject: ws.name})
	return Reply{Status: http.StatusFound, Header: http.Header{"Location": {link}}}
}
