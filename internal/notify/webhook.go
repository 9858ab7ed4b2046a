package notify

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/wobump/wobump/internal/auth"
	"github.com/wobump/wobump/internal/engine"
	"github.com/wobump/wobump/internal/phrase"
)

// webhookCapacity keeps an ordinary body well below the 1 MiB that many servers accept.
const webhookCapacity = 500

// Users' programs read this JSON, so a field may be added, but not renamed or removed.
type (
	webhookBody struct {
		Type      string      `json:"type"`
		Timestamp time.Time   `json:"timestamp"`
		Data      webhookData `json:"data"`
	}
	webhookData struct {
		Organization string          `json:"organization"`
		Summary      string          `json:"summary"`
		Notices      []webhookNotice `json:"notices"`
	}
	webhookNotice struct {
		ID         string    `json:"id"`
		At         time.Time `json:"at"`
		Kind       string    `json:"kind"`
		Reason     string    `json:"reason"`
		Message    string    `json:"message"`
		BindingID  string    `json:"binding_id"`
		Secret     string    `json:"secret"`
		Workspace  string    `json:"workspace"`
		Variable   string    `json:"variable"`
		Key        []string  `json:"key"`
		RotationID string    `json:"rotation_id"`
		RunURL     string    `json:"run_url"`
	}
)

// encodeWebhook uses no clock, so that a notification which is sent again has the same body.
func encodeWebhook(organization string, n engine.Notification) ([]byte, error) {
	body := webhookBody{
		Type: "wobump.notification", Timestamp: n.Notices[len(n.Notices)-1].At,
		Data: webhookData{Organization: organization, Summary: newDigest(organization, n.Notices).title},
	}
	for _, notice := range n.Notices {
		body.Data.Notices = append(body.Data.Notices, webhookNotice{
			ID: notice.ID, At: notice.At, Kind: string(notice.Kind), Reason: string(notice.Reason), Message: phrase.Shorten(notice.Message, maxMessageSize),
			BindingID: notice.BindingID, Secret: string(notice.Secret), Workspace: string(notice.Workspace),
			Variable: notice.Counter.Variable, Key: append([]string{}, notice.Counter.Key...),
			RotationID: notice.RotationID, RunURL: notice.RunURL,
		})
	}
	return json.Marshal(body)
}

// sign adds the headers of the Standard Webhooks specification.
func sign(header http.Header, secret auth.Credential, id string, body []byte) error {
	key, err := secret.Value()
	if err != nil {
		return err
	}
	signer, err := standardwebhooks.NewWebhookRaw([]byte(key))
	if strings.HasPrefix(key, "whsec_") {
		signer, err = standardwebhooks.NewWebhook(key)
	}
	if err != nil {
		return fmt.Errorf("%s has no base64 after whsec_", secret)
	}
	now := time.Now()
	signature, err := signer.Sign(id, now, body)
	header.Set(standardwebhooks.HeaderWebhookID, id)
	header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	return err
}
