package app

import (
	"io"
	"os"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	"golang.org/x/term"

	"github.com/wobump/wobump/internal/config"
)

// newLogger does not sample, since the log repeats the audit trail. Both formats escape control
// characters in fields, which is where all text from outside goes.
func newLogger(settings config.Log, out io.Writer) (*zap.Logger, error) {
	level, err := zapcore.ParseLevel(settings.Level)
	if err != nil {
		return nil, err
	}
	keys := zap.NewProductionEncoderConfig()
	keys.TimeKey, keys.EncodeTime, keys.EncodeDuration = "time", zapcore.ISO8601TimeEncoder, zapcore.StringDurationEncoder
	encoder := zapcore.NewJSONEncoder(keys)
	file, isFile := out.(*os.File)
	onTerminal := isFile && term.IsTerminal(int(file.Fd()))
	if settings.Format == "console" || settings.Format == "auto" && onTerminal {
		encoder = zapcore.NewConsoleEncoder(keys)
	}
	return zap.New(zapcore.NewCore(encoder, zapcore.Lock(zapcore.AddSync(out)), level)), nil
}
