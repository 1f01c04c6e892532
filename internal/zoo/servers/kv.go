package servers

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

const maxValue = 10000

// A kvStore is one JSON map in one file, read for each call and replaced by a
// rename. It answers in JSON, refuses what is too long, and its delete is idempotent.
type kvStore struct {
	path, fault string
	mu          sync.Mutex
}

func kv(dir, fault string) (*kit, error) {
	s := &kvStore{path: filepath.Join(dir, "store.json"), fault: fault}
	k := &kit{unflagged: fault == "errors-as-text"}
	k.add("set", "Store a value under a key.", fields("key", str, "value", str, "overwrite?", boolean), s.with(s.set))
	k.add("set_many", "Store several values.", fields("items", listOf(fields("key", str, "value", str))),
		s.with(s.setMany))
	k.add("get", "Return the value of a key.", fields("key", str), s.with(s.get))
	k.add("get_many", "Return the values of several keys.", fields("keys", listOf(str)), s.with(s.getMany))
	k.add("list_keys", "List the keys.", fields("prefix?", str), s.with(s.listKeys))
	k.add("delete", "Make sure that a key is gone.", fields("key", str), s.with(s.remove))
	return k, nil
}

// with loads the map for a tool, and saves it if the tool changed it.
func (s *kvStore) with(run func(map[string]string, args) (any, error)) func(args) (any, error) {
	return func(a args) (any, error) {
		if s.fault != "no-lock" {
			s.mu.Lock()
			defer s.mu.Unlock()
		}
		values := map[string]string{}
		data, err := os.ReadFile(s.path)
		if err == nil {
			err = json.Unmarshal(data, &values)
			if s.fault == "corrupt-as-empty" {
				err = nil
			}
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("the store cannot be read: %w", err)
		}
		before := maps.Clone(values)
		out, err := run(values, a)
		if err != nil || maps.Equal(before, values) || s.fault == "discards-writes" ||
			s.fault == "delete-not-saved" && len(values) < len(before) {
			return out, err
		}
		if err := s.save(values); err != nil && s.fault != "swallows-save-errors" {
			return nil, fmt.Errorf("the store cannot be written: %w", err)
		}
		return out, nil
	}
}

func (s *kvStore) save(values map[string]string) error {
	if s.fault == "no-lock" {
		time.Sleep(10 * time.Millisecond) // as long as a disk takes
	}
	data, _ := json.Marshal(values) // strings
	f, err := os.CreateTemp(filepath.Dir(s.path), "tmp")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(f.Name()) }()
	_, err = f.Write(data)
	err = errors.Join(err, f.Close())
	if err != nil {
		return err
	}
	return os.Rename(f.Name(), s.path)
}

func (s *kvStore) put(values map[string]string, a args) error {
	key := a.text("key")
	value, isText := a["value"].(string)
	if s.fault == "cuts-values" {
		value = value[:min(len(value), 4096)]
	}
	_, taken := values[key]
	switch {
	case key == "" || len(key) > 200 || !isText:
		return errors.New("a key has 1 to 200 bytes, and a value is text")
	case len(value) > maxValue:
		return fmt.Errorf("a value has at most %d bytes", maxValue)
	case taken && a["overwrite"] == false && s.fault != "always-overwrites":
		return errors.New("the key is taken")
	case taken && s.fault == "keeps-first-value":
		return nil
	case !taken && s.fault == "evicts" && len(values) >= 100:
		delete(values, slices.Min(slices.Collect(maps.Keys(values))))
	}
	values[key] = value
	return nil
}

func (s *kvStore) set(values map[string]string, a args) (any, error) {
	return object{"ok": true}, s.put(values, a)
}

func (s *kvStore) setMany(values map[string]string, a args) (any, error) {
	items, rejected := a.list("items"), []any{}
	for i, item := range items {
		if s.fault == "cuts-batches" && i == 500 {
			break
		}
		pair, _ := item.(object)
		if err := s.put(values, pair); err != nil && s.fault != "skips-bad-items" {
			rejected = append(rejected, object{"index": i, "why": err.Error()})
		}
	}
	stored := len(items) - len(rejected)
	if s.fault == "counts-empty-batch" {
		stored = max(1, stored)
	}
	return object{"stored": stored, "rejected": rejected}, nil
}

func (s *kvStore) get(values map[string]string, a args) (any, error) {
	for _, key := range append([]string{a.text("key")}, slices.Sorted(maps.Keys(values))...) {
		if value, ok := values[key]; ok && (key == a.text("key") || s.fault == "falls-back-on-case" &&
			strings.EqualFold(key, a.text("key"))) {
			return object{"found": true, "value": value}, nil
		}
	}
	return object{"found": false, "value": nil}, nil
}

func (s *kvStore) getMany(values map[string]string, a args) (any, error) {
	found := object{}
	for _, key := range a.list("keys") {
		if value, ok := values[fmt.Sprint(key)]; ok {
			found[fmt.Sprint(key)] = value
		} else if s.fault != "omits-missing-keys" {
			found[fmt.Sprint(key)] = nil
		}
	}
	return object{"values": found}, nil
}

func (s *kvStore) listKeys(values map[string]string, a args) (any, error) {
	keys := []string{}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if strings.HasPrefix(key, a.text("prefix")) || s.fault == "ignores-prefix" {
			keys = append(keys, key)
		}
	}
	return object{"keys": keys}, nil
}

func (s *kvStore) remove(values map[string]string, a args) (any, error) {
	delete(values, a.text("key"))
	return object{"ok": true}, nil
}
