package sim

import (
	"crypto"
	"crypto/hmac"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/sha512"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"time"
)

// The parties to the tokens that a server is sent.
const (
	// AudienceID is the client id of the app registration that stands for the server.
	AudienceID        = "5f2b8c47-d0e3-4a69-91b8-7ac4e6d02f15"
	EventGridObjectID = "e81f6a30-2b9c-47d5-8e14-c60d3b7a95f2"
	PersonObjectID    = "a47c09e5-63f1-4b82-bd3a-1e958f20c7d6"
	// AzureCLIID is the application through which a person gets a token.
	AzureCLIID = "04b07795-8ddb-461a-bbee-02f9e1bf7b46"
)

// A Token is an access token before it is signed, so that a test can make it invalid.
type Token struct {
	// Algorithm is RS256, or one that Entra never uses: RS512, none, or HS256 keyed with the public key.
	Algorithm string `json:"-"`
	Key       Key    `json:"-"`
	KeyID     string `json:"-"` // empty for Key's own

	Version   TokenVersion `json:"ver"`
	Issuer    string       `json:"iss"`
	Tenant    string       `json:"tid"`
	Audience  string       `json:"aud"`
	IssuedAt  int64        `json:"iat"`
	NotBefore int64        `json:"nbf"`
	Expires   int64        `json:"exp,omitempty"`
	ObjectID  string       `json:"oid,omitempty"`
	Roles     []string     `json:"roles,omitempty"`
	Scopes    string       `json:"scp,omitempty"`

	// Of v1.
	AppID      string `json:"appid,omitempty"`
	UPN        string `json:"upn,omitempty"`
	UniqueName string `json:"unique_name,omitempty"`
	// Of v2.
	AuthorizedParty   string `json:"azp,omitempty"`
	PreferredUsername string `json:"preferred_username,omitempty"`
}

// SetCaller names the application that got the token, in the claim that its version has for that.
func (t *Token) SetCaller(clientID string) {
	if t.Version == V1 {
		t.AppID = clientID
	} else {
		t.AuthorizedParty = clientID
	}
}

// EventGridToken returns what Event Grid gets once it has been assigned its role.
func (w *World) EventGridToken(version TokenVersion) Token {
	defer w.enter()()
	return w.token(version, w.cloud.eventGridID, EventGridObjectID, "AzureEventGridSecureWebhookSubscriber")
}

// PersonToken returns what "az account get-access-token" gives a person with some app roles.
func (w *World) PersonToken(version TokenVersion, signInName string, roles ...string) Token {
	defer w.enter()()
	t := w.token(version, AzureCLIID, PersonObjectID, roles...)
	t.Scopes = "user_impersonation"
	if version == V1 {
		t.UPN, t.UniqueName = signInName, signInName
	} else {
		t.PreferredUsername = signInName
	}
	return t
}

func (w *World) token(version TokenVersion, clientID, objectID string, roles ...string) Token {
	issued := w.now.Add(-5 * time.Minute).Unix() // Entra allows for slow clocks.
	t := Token{
		Algorithm: "RS256", Key: w.signingKey,
		Version: version, Issuer: w.cloud.issuer(version, TenantID), Tenant: TenantID, Audience: AudienceID,
		IssuedAt: issued, NotBefore: issued, Expires: w.now.Add(accessTokenLifetime).Unix(), ObjectID: objectID, Roles: roles,
	}
	if version == V1 {
		t.Audience = "api://" + AudienceID
	}
	t.SetCaller(clientID)
	return t
}

// Sign returns a token as it is sent. Its claims and its signature are added to [World.Planted].
func (w *World) Sign(t Token) string {
	if t.KeyID == "" {
		t.KeyID = t.Key.id()
	}
	part := base64.RawURLEncoding.EncodeToString
	header, claims := part(encode(struct {
		Type      string `json:"typ"`
		Algorithm string `json:"alg"`
		KeyID     string `json:"kid"`
	}{"JWT", t.Algorithm, t.KeyID})), part(encode(t))
	raw, err := t.signature([]byte(header + "." + claims))
	if err != nil {
		panic(err)
	}
	signature := part(raw)

	defer w.enter()()
	w.planted = append(w.planted, claims)
	if signature != "" {
		w.planted = append(w.planted, signature)
	}
	return header + "." + claims + "." + signature
}

func (t Token) signature(signed []byte) ([]byte, error) {
	key := t.Key.private()
	switch t.Algorithm {
	case "RS256":
		digest := sha256.Sum256(signed)
		return rsa.SignPKCS1v15(nil, key, crypto.SHA256, digest[:])
	case "RS512":
		digest := sha512.Sum512(signed)
		return rsa.SignPKCS1v15(nil, key, crypto.SHA512, digest[:])
	case "HS256":
		public, err := x509.MarshalPKIXPublicKey(key.Public())
		mac := hmac.New(sha256.New, pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: public}))
		mac.Write(signed)
		return mac.Sum(nil), err
	case "none":
		return nil, nil
	}
	panic("sim: cannot sign with " + t.Algorithm)
}
