package value

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The texts of SetError that stand for the errors of package context.
const (
	Canceled         = "context.Canceled"
	DeadlineExceeded = "context.DeadlineExceeded"
)

// set makes an edit to the very value that it is about.
func (ed *Editor) set(v reflect.Value, e Edit, at string) error {
	var code string
	switch kind := v.Kind(); {
	case e.Op == SetBool && kind == reflect.Bool:
		v.SetBool(e.Text == "true")
		code = strconv.FormatBool(v.Bool())
	case e.Op == SetNumber && shapeOf(v) == Number:
		n, err := strconv.ParseFloat(e.Text, 64)
		if err != nil {
			return errType
		}
		code = setNumber(v, n)
	case e.Op == SetTime && shapeOf(v) == Time:
		code = setTime(v, e.Text, at)
	case e.Op == SetText && (kind == reflect.Interface && v.NumMethod() == 0 || shapeOf(v) == Text ||
		shapeOf(v) == Time):
		if !reflect.TypeFor[string]().ConvertibleTo(v.Type()) {
			return errType
		}
		v.Set(reflect.ValueOf(e.Text).Convert(v.Type()))
		code = ed.expr("%q", e.Text)
		if kind == reflect.Slice {
			code = "[]byte(" + code + ")"
		}
	case e.Op == SetText && kind == reflect.Interface && !v.IsNil():
		return ed.through(v, nil, e, at)
	case e.Op == SetError && v.Type() == errorType:
		var err error
		err, code = errorOf(e.Text)
		v.Set(reflect.ValueOf(err))
	case e.Op == SetZero && kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		code = "new(" + typeName(v.Type().Elem()) + ")"
	case e.Op == SetZero:
		v.SetZero()
		code = typeName(v.Type()) + "{}"
	case e.Op == SetNil, e.Op == Clear && kind == reflect.Array:
		v.SetZero()
		code = "nil"
	case e.Op == Clear && (kind == reflect.Slice || kind == reflect.Map):
		v.Set(made(v.Type()))
		code = typeName(v.Type()) + "{}"
	case e.Op == Append && CanAppend(v.Type()):
		code = add(v, e.Text)
	case e.Op == Wrap && kind == reflect.Func && ed.Wrap != nil && !v.IsNil():
		var standIn reflect.Value
		standIn, code = ed.Wrap(e, reflect.ValueOf(v.Interface()))
		v.Set(standIn)
	default:
		return errType
	}
	ed.say("%s = %s", at, code)
	return nil
}

func errorOf(text string) (error, string) { //nolint:staticcheck // the error is a value here
	switch text {
	case Canceled:
		return context.Canceled, text
	case DeadlineExceeded:
		return context.DeadlineExceeded, text
	}
	return errors.New(text), "errors.New(" + strconv.Quote(text) + ")"
}

// setNumber takes the nearest number that the type has.
func setNumber(v reflect.Value, n float64) (code string) {
	odd := 0
	switch {
	case math.IsNaN(n):
		code = "math.NaN()"
	case math.IsInf(n, 0):
		code, odd = fmt.Sprintf("math.Inf(%.0f)", math.Copysign(1, n)), 1
		if n < 0 {
			odd = 2
		}
	}
	text := strconv.FormatFloat(n, 'f', -1, 64)
	switch {
	case v.CanInt():
		most := float64(int64(1)<<min(v.Type().Bits()-1, 53) - 1)
		v.SetInt(int64(min(max(n, -most), most)))
		return strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		v.SetUint(uint64(min(max(n, 0), float64(int64(1)<<min(v.Type().Bits(), 53)-1))))
		return strconv.FormatUint(v.Uint(), 10)
	case v.CanFloat():
		v.SetFloat(n)
	case code != "":
		v.SetString(notNumber + strconv.Itoa(odd))
		return `"NaN"`
	default:
		v.SetString(text)
		return strconv.Quote(text)
	}
	if code == "" {
		return text
	}
	if v.Type() != reflect.TypeFor[float64]() {
		return typeName(v.Type()) + "(" + code + ")"
	}
	return code
}

func setTime(v reflect.Value, shift, at string) (code string) {
	by, _ := time.ParseDuration(shift) // anything else is the zero time
	move := func(t time.Time) time.Time {
		if by == 0 {
			return time.Time{}
		}
		return t.Add(by)
	}
	if v.Kind() == reflect.String {
		t, _ := time.Parse(time.RFC3339, v.String())
		v.SetString(move(t).Format(time.RFC3339))
		return strconv.Quote(v.String())
	}
	v.Set(reflect.ValueOf(move(v.Convert(timeType).Interface().(time.Time))).Convert(v.Type()))
	if by == 0 {
		return typeName(v.Type()) + "{}"
	}
	return fmt.Sprintf("%s.Add(%.0f * time.Hour)", at, by.Hours())
}

func made(t reflect.Type) reflect.Value {
	if t.Kind() == reflect.Map {
		return reflect.MakeMap(t)
	}
	return reflect.MakeSlice(t, 0, 1)
}

// CanAppend reports whether an item can be made for a list or a map. A nil one is
// no failure of anything, and could end the process from a goroutine of the target's.
func CanAppend(t reflect.Type) bool {
	if t.Kind() != reflect.Slice && t.Kind() != reflect.Map {
		return false
	}
	item, _ := filled(t.Elem(), "", 0)
	nilable := []reflect.Kind{reflect.Func, reflect.Interface, reflect.Pointer, reflect.Chan}
	return !slices.Contains(nilable, item.Kind()) || !item.IsNil()
}

// add gives a list or a map one item in place of those that it has.
func add(v reflect.Value, text string) (code string) {
	item, code := filled(v.Type().Elem(), text, 0)
	v.Set(made(v.Type()))
	if v.Kind() == reflect.Map {
		key, keyCode := filled(v.Type().Key(), text, 0)
		v.SetMapIndex(key, item)
		code = keyCode + ": " + code
	} else {
		v.Set(reflect.Append(v, item))
	}
	return typeName(v.Type()) + "{" + code + "}"
}

// filled makes a value of a type, with the text in each of its texts and errors.
func filled(t reflect.Type, text string, depth int) (v reflect.Value, code string) {
	v = reflect.New(t).Elem()
	switch {
	case t == errorType:
		err, code := errorOf(text)
		v.Set(reflect.ValueOf(err))
		return v, code
	case t.Kind() == reflect.String, t.Kind() == reflect.Interface && t.NumMethod() == 0:
		v.Set(reflect.ValueOf(text).Convert(t))
		return v, strconv.Quote(text)
	case t.Kind() == reflect.Pointer && t.Elem().Kind() == reflect.Struct && depth == 0:
		inner, code := filled(t.Elem(), text, depth)
		return inner.Addr().Convert(t), "&" + code
	case t.Kind() == reflect.Struct && depth == 0:
		for i := range t.NumField() {
			f := t.Field(i)
			if f.IsExported() && (f.Type == errorType || f.Type.Kind() == reflect.String) {
				part, partCode := filled(f.Type, text, depth+1)
				v.Field(i).Set(part)
				code += f.Name + ": " + partCode + ", "
			}
		}
		return v, typeName(t) + "{" + strings.TrimSuffix(code, ", ") + "}"
	}
	return v, "*new(" + typeName(t) + ")"
}

// grow copies an item of a list or a map.
func (ed *Editor) grow(v reflect.Value, step string, e Edit, at string) error {
	model, ok := itemOf(v, step)
	isMap := v.Kind() == reflect.Map && v.Type().Key().Kind() == reflect.String
	if !ok || !isMap && v.Kind() != reflect.Slice {
		return errGone
	}
	clone := func(n int) reflect.Value {
		item := copyOf(model)
		for _, path := range e.Vary {
			// It need not differ.
			_ = new(Editor).descend(item, path, Edit{Op: SetText, Text: "item-" + strconv.Itoa(n)}, "")
		}
		return item
	}
	among := min(max(e.Among, v.Len()+1), v.Len()+MaxAmong)
	ed.say("// Copy %s[%s] until there are %d items, with names of their own and one copy at %s.", at, step, among,
		e.Text)
	if isMap {
		for n := v.Len(); n < among; n++ {
			key := "item-" + strconv.Itoa(n)
			if n == among-1 {
				key = e.Text
			}
			v.SetMapIndex(reflect.ValueOf(key).Convert(v.Type().Key()), clone(n))
		}
		ed.say("for n := len(%s); n < %d; n++ {\n\t%[1]s[fmt.Sprint(\"item-\", n)] = %[1]s[%[3]q]\n}", at, among-1,
			step)
		ed.say("%s[%q] = %[1]s[%[3]q]", at, e.Text, step)
		return nil
	}
	place, _ := strconv.Atoi(e.Text)
	place = min(max(place, 0), among-1)
	list := reflect.MakeSlice(v.Type(), among, among)
	for i, next := 0, 0; i < among; i++ {
		if i == place || next == v.Len() {
			list.Index(i).Set(clone(i))
		} else {
			list.Index(i).Set(v.Index(next))
			next++
		}
	}
	v.Set(list)
	item := ed.expr("%s[%s]", at, step)
	if model.Kind() == reflect.Pointer {
		item = "new(*" + item + ")"
	}
	ed.say("for len(%s) < %d {\n\t%[1]s = append(%[1]s, %[3]s)\n}", at, among-1, item)
	ed.say("%s = slices.Insert(%[1]s, %d, %s)", at, place, item)
	return nil
}
