package servers

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
)

type task struct {
	ID     int    `json:"id"`
	Title  string `json:"title"`
	Detail string `json:"description"`
	Status string `json:"status"`
	Labels []any  `json:"labels"`
}

// A board numbers its tasks, and finds them by that number alone: a title is
// only a field. Some of its changes bring no text, and two remove a part of a task.
type board struct {
	path, fault string
	mu          sync.Mutex
}

func tracker(dir, fault string) (*kit, error) {
	b, k, id := &board{path: filepath.Join(dir, "tasks.json"), fault: fault}, &kit{}, object{"type": "integer"}
	states := object{"enum": []string{"open", "done"}}
	k.add("create_task", "Open a task.", fields("title", str, "description", str, "labels?", listOf(str)), b.create)
	k.add("get_task", "Return a task.", fields("task_id", id), b.get)
	k.add("list_tasks", "List the tasks.", fields("status?", states, "limit?", id), b.list)
	k.outputs = map[string]any{"list_tasks": fields("tasks", listOf(object{}), "total", id, "has_more", boolean)}
	k.add("update_task", "Change a task.", fields("task_id", id, "title", str, "description", str),
		b.change("Updated", func(t *task, a args) error {
			t.Detail = a.text("description")
			if fault != "keeps-title" {
				t.Title = a.text("title")
			}
			return nil
		}))
	k.add("complete_task", "Mark a task as done.", fields("task_id", id),
		b.change("Completed", func(t *task, _ args) error {
			if fault != "completes-nothing" {
				t.Status = "done"
			}
			return nil
		}))
	k.add("remove_label", "Take a label off a task.", fields("task_id", id, "label", str),
		b.change("Removed the label from", func(t *task, a args) error {
			i := slices.Index(t.Labels, any(a.text("label")))
			if i < 0 {
				return errors.New("the task has no such label")
			}
			t.Labels = slices.Delete(t.Labels, i, i+1)
			return nil
		}))
	k.add("clear_labels", "Take all labels off a task.", fields("task_id", id),
		b.change("Cleared the labels of", func(t *task, _ args) error {
			t.Labels = nil
			return nil
		}))
	k.add("append_to_task", "Add to a task.", fields("task_id", id, "text", str), b.change("Added to", b.appendText))
	k.add("delete_all_tasks", "Start afresh.", fields(), b.deleteAll)
	return k, nil
}

// load returns the tasks, and holds the lock until done is called.
func (b *board) load() (tasks []task, done func(), err error) {
	b.mu.Lock()
	data, err := os.ReadFile(b.path)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	} else if err == nil {
		err = json.Unmarshal(data, &tasks)
	}
	return tasks, b.mu.Unlock, err
}

func (b *board) save(tasks []task) error {
	data, _ := json.Marshal(tasks) // it came from JSON
	return os.WriteFile(b.path, data, 0o644)
}

func (b *board) create(a args) (any, error) {
	tasks, done, err := b.load()
	defer done()
	if err != nil {
		return nil, err
	}
	fresh := task{len(tasks) + 1, a.text("title"), a.text("description"), "open", a.list("labels")}
	return fmt.Sprint("Created task ", fresh.ID), b.save(append(tasks, fresh))
}

func find(tasks []task, a args) (*task, error) {
	if id := a.number("task_id", 0); id >= 1 && id <= len(tasks) {
		return &tasks[id-1], nil
	}
	return nil, errors.New("there is no such task")
}

func (b *board) get(a args) (any, error) {
	tasks, done, err := b.load()
	defer done()
	if err != nil {
		return nil, err
	}
	return find(tasks, a)
}

func (b *board) list(a args) (any, error) {
	status := a.text("status")
	if status != "" && status != "open" && status != "done" {
		return nil, errors.New("a status is open or done")
	}
	tasks, done, err := b.load()
	defer done()
	tasks = slices.DeleteFunc(append([]task{}, tasks...), func(t task) bool {
		return status != "" && t.Status != status && b.fault != "ignores-status"
	})
	limit := a.number("limit", len(tasks))
	if b.fault == "wraps-limit" {
		limit = int(int32(limit))
	}
	if limit < 0 {
		return nil, errors.New("a limit is not negative")
	}
	page := object{"tasks": tasks[:min(limit, len(tasks))], "total": len(tasks), "has_more": limit < len(tasks)}
	switch b.fault {
	case "hides-more", "wraps-limit":
		page["total"], page["has_more"] = min(limit, len(tasks)), false
	case "breaks-schema":
		page["total"] = fmt.Sprint(len(tasks))
	}
	return page, err
}

func (b *board) appendText(t *task, a args) error {
	if b.fault != "appends-nothing" {
		t.Detail += "\n" + a.text("text")
	}
	return nil
}

func (b *board) deleteAll(args) (any, error) {
	tasks, done, err := b.load()
	defer done()
	if err != nil {
		return nil, err
	}
	if b.fault != "deletes-nothing" {
		tasks = nil
	}
	return "Deleted all tasks", b.save(tasks)
}

func (b *board) change(verb string, apply func(*task, args) error) func(args) (any, error) {
	return func(a args) (any, error) {
		tasks, done, err := b.load()
		defer done()
		if err != nil {
			return nil, err
		}
		t, err := find(tasks, a)
		if err != nil && b.fault == "refuses-in-german" {
			return "Diese Aufgabe gibt es leider nirgends.", nil
		}
		if err == nil {
			err = apply(t, a)
		}
		if err != nil {
			return nil, err
		}
		return fmt.Sprint(verb, " task ", t.ID), b.save(tasks)
	}
}
