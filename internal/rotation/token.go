package rotation

import (
	"github.com/wobump/wobump/internal/notice"
	"github.com/wobump/wobump/internal/record"
)

// AnnounceToken adds a notice if an organization's token has news. Like [Transaction.Announce], call it only if there is a channel.
func (tx *Transaction) AnnounceToken(organization string, token *record.Token) {
	var n *record.Notice
	if n, token.Warned = notice.OfToken(organization, *token, tx.Now); n != nil {
		tx.addNotice(*n)
	}
}
