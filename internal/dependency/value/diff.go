package value

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"

	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
)

// maxDiff is how many differences are shown.
const maxDiff = 6

// Diff has go-cmp compare a good value with an edited copy of it. It lays the
// result out itself, since the layout of cmp.Diff is unstable by design.
func Diff(good, edited any) []string {
	d := new(reporter)
	// The copy shares with the good value all that was not walked, so the same place means the same thing.
	shared := cmp.FilterPath(func(p cmp.Path) bool {
		field, isField := p.Last().(cmp.StructField)
		return isField && !slices.Contains(open(p.Index(-2).Type()), field.Index())
	}, cmp.Ignore())
	whole := cmp.FilterValues(func(a, b any) bool {
		return isWhole(reflect.ValueOf(a)) || isWhole(reflect.ValueOf(b))
	}, cmp.Comparer(func(a, b any) bool { return shown(reflect.ValueOf(a)) == shown(reflect.ValueOf(b)) }))
	cmp.Equal(good, edited, shared, whole, cmp.Exporter(func(reflect.Type) bool { return true }), cmp.Reporter(d))
	if d.count > maxDiff {
		return append(d.lines, fmt.Sprintf("and %d more", d.count-maxDiff))
	}
	return d.lines
}

// isWhole reports whether a value is compared as one, and not by its parts.
func isWhole(v reflect.Value) bool {
	return v.IsValid() && (flat(v.Type()) && v.Kind() != reflect.Struct || isSealed(v) || shapeOf(v) == Time ||
		shapeOf(v) == Text)
}

type reporter struct {
	path  cmp.Path
	lines []string
	count int
}

func (d *reporter) PushStep(s cmp.PathStep) { d.path = append(d.path, s) }
func (d *reporter) PopStep()                { d.path = d.path[:len(d.path)-1] }

func (d *reporter) Report(r cmp.Result) {
	if r.Equal() {
		return
	}
	d.count++
	if d.count > maxDiff {
		return
	}
	var name string
	for _, step := range d.path {
		switch step := step.(type) {
		case cmp.StructField:
			name += step.String()
		case cmp.MapIndex:
			name += "." + keyText(step.Key())
		case cmp.SliceIndex:
			inGood, inEdited := step.SplitKeys()
			name += fmt.Sprintf("[%d]", max(inGood, inEdited))
		}
	}
	label := strings.TrimPrefix(name, ".")
	if label != "" {
		label += ": "
	}
	good, edited := d.path.Last().Values()
	for i, v := range []reflect.Value{good, edited} {
		if v.IsValid() {
			d.lines = append(d.lines, "-+"[i:i+1]+" "+label+shown(v))
		}
	}
}

func shown(v reflect.Value) string {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	switch {
	case !v.IsValid() || (v.Kind() == reflect.Pointer || v.Kind() == reflect.Func) && v.IsNil():
		return "nil"
	case v.Type().Implements(errorType):
		return fmt.Sprintf("error %q", v.Interface())
	case isSealed(v):
		return fmt.Sprint(v.Interface())
	case v.Type() == numberType:
		return JSON(v.Interface())
	case shapeOf(v) == Text:
		return fmt.Sprintf("%q", v.Interface())
	case v.Kind() == reflect.Func || v.Kind() == reflect.Pointer && flat(v.Type()):
		return "a " + typeName(v.Type())
	case shapeOf(v) < List && v.Kind() != reflect.Pointer:
		return fmt.Sprint(v.Interface())
	}
	if data, err := jsonvalue.Marshal(v.Interface()); err == nil {
		return string(data)
	}
	return "a " + typeName(v.Type())
}
