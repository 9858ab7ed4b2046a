// Package api is wobump's public contract: the OpenAPI document, the types and the client that are
// generated from it, and the configuration's JSON Schema.
//
//	client, err := api.NewClient("https://wobump.example.com", api.WithToken(token))
//	...
//	page, err := api.Answer[api.RotationPage](client.ListRotations(ctx, &api.ListRotationsParams{State: []api.State{api.StateHeld}}))
//
// The generated interfaces, [ClientInterface] and [ClientWithResponsesInterface], gain methods as the
// API gains routes. They are not for implementing: declare your own, with the methods that you call.
package api

//go:generate go run github.com/oapi-codegen/oapi-codegen/v2/cmd/oapi-codegen@v2.9.0 -config codegen.yaml openapi.yaml

import (
	"context"
	_ "embed" // For the documents.
	"net/http"
)

// OpenAPI is the description of the HTTP API.
//
//go:embed openapi.yaml
var OpenAPI []byte

// WithToken makes a client send an API token.
func WithToken(token string) ClientOption {
	return WithRequestEditorFn(func(_ context.Context, req *http.Request) error {
		req.Header.Set("Authorization", "Bearer "+token)
		return nil
	})
}

// MaxBindingIDs is the most bindings that one [RotateBehindRequest] may name.
const MaxBindingIDs = 10000
