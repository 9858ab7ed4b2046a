package tfe

import (
	"context"
	"maps"
	"net/url"
	"strconv"

	gotfe "github.com/hashicorp/go-tfe"

	"github.com/wobump/wobump/internal/remote"
)

const (
	pageSize = 100
	// maxPages stops a server whose lists never end.
	maxPages = 100
)

// A page is a part of a list, with the related objects that were asked for.
type page[Item, Related any] struct {
	Data     []Item    `json:"data"`
	Included []Related `json:"included"`
	Meta     struct {
		Pagination gotfe.Pagination `json:"pagination"`
	} `json:"meta"`
}

func (p *page[_, _]) more() bool { return p.Meta.Pagination.NextPage != 0 }

// getPage returns one page of a list. Pages count from 1.
func getPage[Item, Related any](ctx context.Context, c *Client, doing, path string, query url.Values, number int) (*page[Item, Related], error) {
	paged := url.Values{"page[number]": {strconv.Itoa(number)}, "page[size]": {strconv.Itoa(pageSize)}}
	maps.Copy(paged, query)
	reply, err := get[page[Item, Related]](ctx, c, doing, path, paged)
	if err == nil && reply.Data == nil {
		// Taken for an empty list, this would say that a variable or a run does not exist.
		return nil, &remote.Failure{Cause: doing + ": the reply contains no list"}
	}
	return reply, err
}

// getAll follows a list to its end, and returns all of it or nothing.
func getAll[Item, Related any](ctx context.Context, c *Client, doing, path string, query url.Values) (items []Item, related []Related, err error) {
	for number := 1; number <= maxPages; number++ {
		reply, err := getPage[Item, Related](ctx, c, doing, path, query, number)
		if err != nil {
			return nil, nil, err
		}
		if items, related = append(items, reply.Data...), append(related, reply.Included...); !reply.more() {
			return items, related, nil
		}
	}
	return nil, nil, &remote.Failure{Cause: doing + ": the list does not end"}
}
