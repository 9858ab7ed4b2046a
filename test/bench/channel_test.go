package bench

import (
	"crypto/rand"
	"net/http"
	"net/http/httptest"
)

// ownChannel is for a scene that sends notifications. Call [scene.serveOwnChannel] before the server starts.
const ownChannel = "{type: webhook, url: {env: HOOK_URL}, secret: {env: HOOK_SECRET}}"

func (s *scene) serveOwnChannel() {
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	s.b.Cleanup(receiver.Close)
	s.Env = append(s.Env, "HOOK_URL="+receiver.URL, "HOOK_SECRET="+rand.Text()+rand.Text())
}
