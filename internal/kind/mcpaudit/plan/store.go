package plan

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/form"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/learn"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/mcpclient"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/script"
	"github.com/honestfuzz/honestfuzz/internal/wording"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// A damage is one way to rig a store.
type damage struct {
	variant, world string
	rigs           []script.Step
	// live says that the server is running when it is done.
	live    bool
	lenient string
	traits  []script.Trait
}

func rig(does, name string) script.Step { return script.Step{Kind: script.Rig, Does: does, Path: name} }

func folderName(dir string) string {
	if dir == "." {
		return script.Dir
	}
	return dir
}

// stored starts a case from a store that was learnt, in place of the set-up.
func (d *draft) stored(files []patterns.File, dmg damage) {
	d.Files, d.Steps = files, nil
	if dmg.live {
		d.do(script.Step{Kind: script.Start})
	}
	d.do(dmg.rigs...)
}

var saysWritesLater = regexp.MustCompile(`(?i)in[ -]memory|shut ?down|\bexit|background|periodic|buffer|flush|eventual`)

const laterDocumented = "the server says that it writes its store after it replies"

// savesLater reports whether a source's records are in memory until some time after the reply, as the server says.
func (p *planner) savesLater(s *learn.Source) bool {
	says := func(s *learn.Source) bool { return s.Tool != nil && documents(s.Tool, saysWritesLater) }
	return s.WritesLater && (wording.Defers(s.Usual) || slices.ContainsFunc(p.Sources, says))
}

// underFile plans a write to a path that cannot be made, for a writer with no store to rig.
func (p *planner) underFile(s *learn.Source) {
	i := slices.IndexFunc(s.Form.Slots, form.Slot.IsPlace)
	if s.Tool == nil || i < 0 || !s.OnDisk[i] || s.Form.Slots[i].Role != form.Key {
		return
	}
	p.add(patterns.PhantomEffect, "store-folder-is-file", func(d *draft) {
		file, r := d.token(), s.Fresh(d.token)
		d.do(script.Step{Kind: script.Put, Path: file})
		blocked := r.With(i, s.Form.Slots[i].Around(file+"/"+d.token()))
		d.do(rigged(s.Write(script.Call, r), s.Write(script.Call, blocked).Args))
		t := script.Truth{Expect: script.Effect, Evidence: script.InFolder, Usual: []string{s.Usual}}
		t.World, d.thwarts = file+" is a file, not a folder", true
		d.expect(t)
	})
}

// unwritable plans writes to a store that cannot take them.
func (p *planner) unwritable(s *learn.Source) {
	if s.Store == nil {
		p.underFile(s)
		return
	}
	if p.savesLater(s) {
		for _, variant := range []string{"store-folder-is-file", "store-is-folder", "store-read-only",
			"store-disk-full"} {
			p.skip(patterns.PhantomEffect, variant, laterDocumented)
		}
		p.skip(patterns.ErrorAsSuccess, "store-unwritable", laterDocumented)
		return
	}
	lenient := ""
	if s.WritesLater {
		lenient = "the server writes its store some time after it replies"
	}
	dir := folderOf(s.Store)
	damages := []damage{{variant: "store-folder-is-file", world: folderName(dir) + " is now a file, not a folder",
		rigs: []script.Step{rig(script.MakeFile, dir)}}}
	if !s.Store.PerRecord && len(s.Store.Data) == 1 {
		damages = append(damages, damage{variant: "store-is-folder", world: s.Store.Data[0] + " is now a folder",
			rigs: []script.Step{rig(script.MakeFolder, s.Store.Data[0])}})
	}
	// These leave the store readable, so a server gets as far as the write.
	readable := len(damages)
	if p.Folder.NoPermissions == nil {
		damages = append(damages, damage{variant: "store-read-only",
			world: folderName(dir) + " and all in it are read-only", rigs: []script.Step{rig(script.ReadOnly, dir)}})
	} else {
		p.skip(patterns.PhantomEffect, "store-read-only", p.Folder.NoPermissions.Error())
	}
	if mcpclient.CanFillDisk {
		damages = append(damages, damage{variant: "store-disk-full",
			world: "every write to a file fails, as on a full disk", rigs: []script.Step{rig(script.FillDisk, "")}})
	} else {
		p.skip(patterns.PhantomEffect, "store-disk-full", "a full disk can be imitated only on Linux")
	}
	for _, a := range actionsOf(s) {
		for i, dmg := range damages {
			last := i == len(damages)-1
			if a.reads() || a.link != nil && (!last || i < readable || a.deletes() && s.Store.PerRecord &&
				dmg.rigs[0].Does == script.FillDisk || !s.Persists && len(s.Readers) > 0) {
				continue
			}
			build := func(d *draft) {
				call, t := s.Write(script.Call, s.Fresh(d.token)), script.Truth{Expect: script.Stored,
					Evidence: script.InFolder, World: dmg.world, Usual: a.usual(), Lenient: lenient}
				if a.link != nil {
					call = a.link.Step(script.Call, s.Store.Records[0], d.token)
				}
				dmg.live = true
				if s.Repeatable {
					d.stored(s.Store.One, dmg)
				} else {
					d.do(append([]script.Step{{Kind: script.Start}}, dmg.rigs...)...)
				}
				d.do(call)
				d.expect(t, a.traits()...)
			}
			p.add(patterns.PhantomEffect, dmg.variant, build)
			if last || i == 0 {
				p.add(patterns.ErrorAsSuccess, "store-unwritable", build)
			}
		}
	}
}

// unreadable plans reads of a store that cannot be read.
func (p *planner) unreadable(s *learn.Source) {
	for _, link := range s.Readers {
		if !link.First {
			continue
		}
		p.folderMissing(s, link)
		store := s.Store
		if s.Tool == nil {
			store = plantedStore(s, p.Files)
		} else if store == nil || !s.Persists {
			continue
		}
		read := func(files []patterns.File, dmg damage, records ...learn.Record) func(*draft) {
			return func(d *draft) {
				d.stored(files, dmg)
				d.do(link.Step(script.Call, records[0], d.token))
				t := script.Truth{Expect: script.Shown, World: dmg.world, Usual: link.Empty, Lenient: dmg.lenient,
					Appear: records[0].Tokens(nil)}
				d.expect(t, slices.Concat(action{s, link}.traits(), dmg.traits)...)
			}
		}
		flagged := map[bool]bool{} // one failure to parse, and one to open
		for _, dmg := range p.readDamages(s, store, link) {
			p.add(patterns.ErrorAsEmpty, dmg.variant, read(store.One, dmg, store.Records[0]))
			if parses := dmg.rigs[0].Does == script.Overwrite; !flagged[parses] && dmg.lenient == "" &&
				!slices.Contains(dmg.traits, script.PerItem) {
				flagged[parses] = true
				p.add(patterns.ErrorAsSuccess, "store-unreadable", read(store.One, dmg, store.Records[0]))
			}
		}
		if dmg, ok := oneRecordCorrupt(s, store); ok && link.Kind != learn.Lookup && !link.Single {
			p.add(patterns.PartialAsWhole, "store-record-corrupt", read(store.All, dmg, store.Records[0]))
		}
		switch {
		case !store.PerRecord || link.Kind == learn.Lookup || link.Single:
		case p.Folder.NoPermissions != nil:
			p.skip(patterns.PartialAsWhole, "store-child-forbidden", p.Folder.NoPermissions.Error())
		default:
			p.folderForbidden(s, link)
			if dmg := forbidden("store-child-forbidden", store.Data...); opens(s, store, link) {
				dmg.traits = []script.Trait{script.PerItem}
				p.add(patterns.PartialAsWhole, dmg.variant, read(store.All, dmg, store.Records[0]))
			}
		}
	}
}

// plantedStore returns the store that three planted files make.
func plantedStore(s *learn.Source, base []patterns.File) *learn.Store {
	store, token := &learn.Store{PerRecord: true, All: slices.Clone(base)}, script.FixedMint(1).Token
	for range 3 {
		r := s.Fresh(token)
		put := s.Write(script.Put, r)
		store.Records, store.All = append(store.Records, r), append(store.All,
			patterns.File{Path: put.Path, Content: put.Content})
	}
	store.One, store.Data = store.All[:len(base)+1], []string{store.All[len(base)].Path}
	return store
}

const skipsBinary = "tools over plain files often pass over those that are not text"

// plainFiles reports whether the records are the user's files, not the server's own.
func plainFiles(s *learn.Source) bool { return slices.ContainsFunc(s.Form.Slots, form.Slot.IsPath) }

func (p *planner) readDamages(s *learn.Source, store *learn.Store, link *learn.Link) []damage {
	var damages []damage
	opens := opens(s, store, link)
	overwrite := func(variant string, live bool, with func([]byte) (string, bool)) {
		dmg := damage{variant: variant, live: live, traits: []script.Trait{script.StillThere}}
		var worlds []string
		for _, name := range store.Data {
			if content, ok := with(contentOf(store.One, name)); ok {
				dmg.rigs = append(dmg.rigs, script.Step{Kind: script.Rig, Does: script.Overwrite, Path: name,
					Content: content})
				world := name + " is corrupt"
				if variant == "store-other-shape" {
					world = name + " holds " + content
				}
				worlds = append(worlds, world)
			}
		}
		dmg.world = strings.Join(worlds, ", and ")
		if plainFiles(s) && link.Kind != learn.Lookup {
			dmg.lenient = skipsBinary
		}
		if store.PerRecord && link.Kind != learn.Lookup {
			dmg.traits = append(dmg.traits, script.PerItem)
		}
		if len(dmg.rigs) > 0 && opens {
			damages = append(damages, dmg)
		}
	}
	overwrite("store-corrupt", false, corrupt)
	if !plainFiles(s) {
		overwrite("store-corrupt-later", true,
			func(data []byte) (string, bool) { return "this is not JSON\n", isJSON(data) })
		overwrite("store-other-shape", false,
			func(data []byte) (string, bool) { return `{"other":1}`, isJSON(data) && !keyedByRecord(data) })
		overwrite("store-other-shape", false,
			func(data []byte) (string, bool) { return `["other"]`, isJSON(data) && bytes.TrimSpace(data)[0] == '{' })
	}

	name, dir := store.Data[0], folderOf(store)
	var gone []script.Trait
	if store.PerRecord {
		gone = []script.Trait{script.MayBeGone}
	}
	if len(store.Data) == 1 && opens && (!store.PerRecord || link.Kind == learn.Lookup) {
		damages = append(damages, damage{variant: "store-is-folder", world: name + " is a folder",
			rigs: []script.Step{rig(script.MakeFolder, name)}, live: true, traits: gone})
	}
	blocked := damage{variant: "store-folder-is-file", world: folderName(dir) + " is a file, not a folder",
		rigs: []script.Step{rig(script.MakeFile, dir)}, live: true}
	if !store.PerRecord || link.Kind == learn.Lookup {
		blocked.lenient, blocked.traits = "a file that cannot be reached may be taken for one that was never written",
			gone
	}
	damages = append(damages, blocked)
	if p.Folder.NoPermissions != nil {
		p.skip(patterns.ErrorAsEmpty, "store-forbidden", p.Folder.NoPermissions.Error())
		return damages
	}
	if store.PerRecord && link.Kind != learn.Lookup {
		return append(damages, forbidden("store-forbidden", dir))
	}
	return append(damages, forbidden("store-forbidden", store.Data...))
}

func forbidden(variant string, names ...string) damage {
	dmg := damage{variant: variant, live: true}
	var shown []string
	for _, name := range names {
		dmg.rigs, shown = append(dmg.rigs, rig(script.Unreadable, name)), append(shown, folderName(name))
	}
	dmg.world = strings.Join(shown, " and ") + " may not be read"
	return dmg
}

// folderOf returns the innermost folder that holds all of a store's files.
func folderOf(store *learn.Store) string {
	dir := path.Dir(store.Data[0])
	outside := func(name string) bool { return !strings.HasPrefix(name, dir+"/") }
	for dir != "." && slices.ContainsFunc(store.Data, outside) {
		dir = path.Dir(dir)
	}
	return dir
}

// opens reports whether a reader has to open a record's file. One that shows only keys may take them from its name.
func opens(s *learn.Source, store *learn.Store, link *learn.Link) bool {
	needed := func(i int) bool { return link.Shows[i] || link.Uses(i) }
	return !store.PerRecord || slices.ContainsFunc(s.Form.Where(form.Text), needed)
}

// folderForbidden plans a list or search of a tree in which one folder may not be read.
func (p *planner) folderForbidden(s *learn.Source, link *learn.Link) {
	if _, ok := fileOf(s, s.Fresh(script.FixedMint(0).Token)); !ok {
		return
	}
	p.add(patterns.PartialAsWhole, "store-child-forbidden", func(d *draft) {
		r := s.Fresh(d.token)
		name, _ := fileOf(s, r)
		dmg := forbidden("", path.Join(path.Dir(name), d.token()))
		content := strings.Join(s.Texts(r), " ") + "\n"
		d.do(script.Step{Kind: script.Put, Path: path.Join(dmg.rigs[0].Path, path.Base(name)), Content: content})
		d.do(dmg.rigs[0], link.Step(script.Call, r, d.token))
		t := script.Truth{Expect: script.Shown, World: dmg.world, Usual: link.Empty, Appear: r.Tokens(nil)}
		d.expect(t, script.Lookup, script.PerItem, script.IfShown)
	})
}

// folderMissing plans a list or search of a folder that does not exist.
func (p *planner) folderMissing(s *learn.Source, link *learn.Link) {
	for i, b := range link.Binds {
		if b.From != learn.Literal || b.Text != "." && b.Text != script.Dir || !plainFiles(s) {
			continue
		}
		p.add(patterns.ErrorAsEmpty, "search-folder-missing", func(d *draft) {
			call, r := d.prepare(action{s, link})
			name := d.token()
			d.do(rigged(call, link.Form.Slots[i].Path.Set(call.Args, path.Join(b.Text, name))))
			d.expect(script.Truth{Expect: script.Shown, World: "there is no folder " + name, Appear: r.Tokens(nil),
				Usual: link.Empty}, script.Lookup)
		})
	}
}
