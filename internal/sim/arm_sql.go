package sim

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
)

const (
	sqlServerPath = inGroup + "Microsoft.Sql/servers/{server}"
	// sqlSettingPath is that of the connection policy, and of the vulnerability assessment.
	sqlSettingPath = sqlServerPath + "/{setting}/default"
)

type sqlServer struct {
	armResource[sqlServerProperties]
	settings  map[string][]byte // as they were put
	passwords []string
}

type sqlServerProperties struct {
	Login            string `json:"administratorLogin"`
	Password         string `json:"administratorLoginPassword,omitempty"` // never served
	Version          string `json:"version"`
	MinimalTLS       string `json:"minimalTlsVersion,omitempty"`
	PublicAccess     string `json:"publicNetworkAccess,omitempty"`
	RestrictOutbound string `json:"restrictOutboundNetworkAccess,omitempty"`
	Host             string `json:"fullyQualifiedDomainName"`
}

// SQLPasswords returns every administrator's password that a SQL server has been sent, oldest first.
func (w *World) SQLPasswords(server string) []string {
	defer w.enter()()
	if s := w.sqlServers[strings.ToLower(server)]; s != nil {
		return slices.Clone(s.passwords)
	}
	return nil
}

func onSQLServer(next func(*sqlServer, *request) Reply) handler {
	return func(w *World, r *request) Reply {
		if s := w.sqlServers[strings.ToLower(r.PathValue("server"))]; s != nil {
			return next(s, r)
		}
		return armError(http.StatusNotFound)
	}
}

func (s *sqlServer) read(*request) Reply { return jsonReply(http.StatusOK, s.armResource) }

// putSQLServer creates or updates. An update without a password keeps the old one.
func (w *World) putSQLServer(r *request) Reply {
	name := strings.ToLower(r.PathValue("server"))
	var asked armResource[sqlServerProperties]
	s, exists := w.sqlServers[name]
	if json.Unmarshal(r.body, &asked) != nil || !exists && asked.Properties.Password == "" {
		return armError(http.StatusBadRequest)
	}
	if !exists {
		s = &sqlServer{settings: map[string][]byte{}}
		w.sqlServers[name] = s
	}
	if asked.Properties.Password != "" {
		s.passwords = append(s.passwords, asked.Properties.Password)
	}
	asked.ID, asked.Name = r.URL.Path, name
	asked.Properties.Password, asked.Properties.Host = "", name+".database.windows.net"
	s.armResource = asked
	return accepted()
}

func (s *sqlServer) readSetting(r *request) Reply {
	setting, ok := s.settings[r.PathValue("setting")]
	if !ok {
		return armError(http.StatusNotFound)
	}
	return bodyReply(http.StatusOK, jsonType, setting)
}

func (s *sqlServer) putSetting(r *request) Reply {
	s.settings[r.PathValue("setting")] = r.body
	return s.readSetting(r)
}

func (*sqlServer) listDropped(*request) Reply {
	return bodyReply(http.StatusOK, jsonType, []byte(`{"value": []}`))
}
