package sim

import "net/http"

// PersonUserName is that of PersonUserID.
const PersonUserName = "platform-oncall"

type userAttributes struct {
	Username         string `json:"username"`
	IsServiceAccount bool   `json:"is-service-account"`
}

var users = map[string]userAttributes{
	ServerUserID: {Username: "api-team_1047", IsServiceAccount: true},
	PersonUserID: {Username: PersonUserName},
}

func (w *World) readAccount(r *request) Reply {
	links := map[string]string{"self": "/api/v2/users/" + ServerUserID}
	if token, _ := w.tokenOf(r); w.tokenLink != TokenLinkMissing {
		links["auth-token"] = "/api/v2/authentication-tokens/" + token.id
	}
	return object[userAttributes]{
		ID: ServerUserID, Type: "users", Attributes: users[ServerUserID], Links: links,
		Relationships: map[string]relation{"authenticated-resource": relationTo("teams", "team-Kd2nV7qXs4bMw8Ty")},
	}.reply(http.StatusOK)
}

func (*World) readUser(r *request) Reply {
	id := r.PathValue("user")
	user, ok := users[id]
	if !ok {
		return terraformError(http.StatusNotFound)
	}
	return object[userAttributes]{ID: id, Type: "users", Attributes: user}.reply(http.StatusOK)
}
