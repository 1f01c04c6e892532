package gate

import (
	"context"
	"errors"
	"fmt"
)

// Strict adapts a check that returns a loose verdict, such as decoded JSON or
// a model's answer, for use as a [Check], a registry probe or settler evidence.
// It passes only for the boolean true with a nil error: "true", 1, "PASS" and
// {"ok": true} are not passes. Strict(nil) is nil.
func Strict(check func(context.Context) (any, error)) func(context.Context) error {
	if check == nil {
		return nil
	}
	return func(ctx context.Context) error {
		verdict, err := check(ctx)
		if err != nil {
			return err
		}
		switch v := verdict.(type) {
		case bool:
			if v {
				return nil
			}
			return errFalse
		case nil:
			return errNoVerdict
		case string:
			return fmt.Errorf("returned the text %.200q, not the boolean true", v)
		case int, int64, float64:
			return fmt.Errorf("returned %v, not the boolean true", v)
		default:
			// Printing an arbitrary value could recurse without end.
			return fmt.Errorf("returned a value of type %T, not the boolean true", v)
		}
	}
}

var (
	errFalse     = errors.New("returned false")
	errNoVerdict = errors.New("returned no verdict")
)
