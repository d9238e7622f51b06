package cc

import (
	"context"
	"errors"

	"github.com/honejit/hone/internal/front/c/preprocess"
)

func newPreprocessor(path, text string, config preprocess.Config) *preprocess.Preprocessor {
	return preprocess.New(path, text, config)
}

// compile takes C to the last stage.
func (j *job) compile(_ context.Context, _ *preprocess.Preprocessor) error {
	return errors.New("C can only be preprocessed")
}
