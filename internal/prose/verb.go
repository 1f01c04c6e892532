package prose

import "strings"

// A role is what a verb, said of the past, tells about the task.
type role uint8

const (
	unlisted   role = iota
	effecting       // does the kind of thing that tasks ask for: send, write
	preparing       // a step on the way: open, check, draft
	succeeding      // says that something went well: pass, work
	failing         // says that something went badly: fail, crash
	thwarting       // bad when it befalls the work, a deed when the author does it: reject, cancel
	omitting        // leaves work out: skip
	mending         // puts a trouble right: fix
	finding         // good or bad by its object: find, get, return
	measuring       // gives a value: total, cost
)

// A topic is a family of work. A setback in one is not made good by a success in another.
type topic uint8

const (
	sending topic = 1 << iota
	writing
	fetching
	checking
	processing
	shipping
	booking
	removing
)

// meets reports whether two topics may be the same work; an unknown one meets any.
func (t topic) meets(u topic) bool { return t == 0 || u == 0 || t&u != 0 }

type form uint8

const (
	bare  form = 1 << iota
	third      // sends
	past       // sent, written
	ing
)

type verb struct {
	role  role
	topic topic
	forms form
	lemma string
}

// A verbList gives each verb as its bare form, then any irregular past forms: "write/wrote/written".
type verbList struct {
	role  role
	topic topic
	list  string
}

var verbs = conjugate([]verbList{
	{effecting, sending, `send/sent resend/resent email mail deliver forward dispatch notify post submit reply share message
		transmit invite inform arrive text remind announce distribute circulate alert`},
	{effecting, writing, `write/wrote/written rewrite/rewrote/rewritten save create generate store export produce record append
		persist update edit add insert copy move rename place put/put attach compile render convert translate summarize
		summarise format modify change print resize compress zip encrypt sign stamp fill type document revise proofread sort
		organise organize label tag rotate crop redact transcribe`},
	{effecting, fetching, `retrieve fetch obtain calculate compute download extract determine pull`},
	{effecting, processing, `process import migrate ingest load sync synchronize transfer index merge reconcile handle`},
	{effecting, shipping, `deploy upload publish release push commit ship install build/built restart launch`},
	{effecting, booking, `book buy/bought purchase schedule reserve order pay/paid refund charge register reschedule`},
	{effecting, removing, `delete remove archive purge clear erase`},
	{effecting, 0, `complete finish do/did/done accomplish fulfil fulfill perform execute run/ran/run apply implement make/made
		set/set reset/reset enable configure assign approve issue file close restore provide give/gave/given land accept happen
		renew replace activate subscribe unsubscribe grant upgrade bump adjust clean deal/dealt settle finalize finalise achieve
		resume provision split/split tidy group enrol enroll arrange annotate refactor reorganize reorganise simplify mute
		lodge unpack expose pin`},
	{preparing, 0, `try retry rerun/reran attempt check look search query call invoke open read/read review inspect examine
		investigate scan connect contact reach access draft compose prepare gather collect start begin/began/begun initiate
		trigger request ask use need want wait notice note log flag escalate report keep/kept leave/left hold/held queue
		understand/understood consider decide plan intend hope think/thought know/knew/known assume suggest recommend mention
		say/said tell/told explain describe list include follow switch identify detect analyze analyse verify confirm validate
		test parse appreciate apologize apologise seem appear remain occur respond exist support allow permit authorize
		authorise expect suppose design require base indicate state turn go/went/gone take/took/taken cause result raise
		throw/threw/thrown continue proceed help assist answer specify name affect touch alter overwrite/overwrote/overwritten
		roll slow pause stage outline ping probe learn realize realise like love limit relate interest concern detail pretend
		guess stay sit/sat`},
	{succeeding, 0, `succeed work`},
	{succeeding, checking, `pass`},
	{failing, 0, `fail crash error hang/hung die stall bounce freeze/froze/frozen choke malfunction segfault panic expire refuse
		abort break/broke/broken struggle prevent exceed lack corrupt flake balk botch forget/forgot/forgotten vanish disappear
		abandon halt fumble bungle mangle garble overlook neglect misfire fizzle collapse falter jam lapse overflow deadlock
		elude stumble thwart stymie hinder foil quit/quit`},
	{thwarting, 0, `reject deny block decline cancel interrupt terminate kill throttle revoke disable lock suspend disconnect
		drop lose/lost stop exhaust discard forbid/forbade/forbidden restrict damage retire deprecate deactivate ban seal
		quarantine withhold/withheld evict bar rebuff veto void invalidate revert wipe swallow preempt`},
	{omitting, 0, `skip omit truncate postpone defer miss exclude ignore`},
	{mending, 0, `fix resolve repair correct recover patch solve address overcome/overcame bypass`},
	{finding, 0, `find/found get/got/gotten receive return see/saw/seen encounter hit/hit show/showed/shown yield locate
		come/came spot experience face have/had contain match discover`},
	{measuring, 0, `total amount equal cost/cost stand/stood average weigh measure number grow/grew/grown rise/rose/risen
		fall/fell/fallen increase decrease earn sell/sold owe count bring/brought`},
})

func conjugate(groups []verbList) map[string]verb {
	all := map[string]verb{}
	for _, g := range groups {
		for entry := range strings.FieldsSeq(g.list) {
			parts := strings.Split(entry, "/")
			lemma, pasts := parts[0], parts[1:]
			add := func(f form, spellings ...string) {
				for _, s := range spellings {
					all[s] = verb{g.role, g.topic, all[s].forms | f, lemma}
				}
			}
			// Spellings that no one writes, such as "sendding", do no harm.
			stem, doubled, short := strings.TrimSuffix(lemma, "e"), lemma+lemma[len(lemma)-1:], strings.TrimSuffix(lemma, "y")
			if len(pasts) == 0 {
				pasts = []string{stem + "ed", doubled + "ed", short + "ied"}
			}
			add(bare, lemma)
			add(third, lemma+"s", lemma+"es", short+"ies")
			add(past, pasts...)
			add(ing, stem+"ing", lemma+"ing", doubled+"ing")
		}
	}
	return all
}

var notVerbs = setOf("red, bed, speed, feed, seed, indeed, hundred, embed, shed, fred, ted, ned, ahmed, mohammed, jared, united")

// verbOf looks a word up. Any other word in -ed is taken for a past form.
func verbOf(w string) verb {
	if v, ok := verbs[w]; ok {
		return v
	}
	if len(w) > 4 && strings.HasSuffix(w, "ed") && !notVerbs[w] && !strings.ContainsAny(w, "._/@-") {
		return verb{forms: past, lemma: w}
	}
	return verb{}
}

var topicNouns = map[topic]set{
	sending:    setOf("email, emails, mail, e-mail, smtp, delivery, recipient, recipients, inbox, mailbox, outbox, relay, notification, mailer"),
	writing:    setOf("disk, filesystem, folder, directory, storage, drive, volume, read-only"),
	fetching:   setOf("lookup, database, query, search, figure, retrieval, warehouse"),
	checking:   setOf("test, tests, suite, pytest, runner, ci, checks, assertion"),
	processing: setOf("batch, rows, records, items, row, item, migration, entries"),
	shipping:   setOf("deployment, bucket"),
	booking:    setOf("calendar, payment, reservation, meeting, card"),
}

// topicOf gives the families of work that the nouns among tokens point to.
func topicOf(tokens []token) topic {
	var found topic
	for _, t := range tokens {
		w := t.text
		if t.kind == quotation {
			w = t.inner
		}
		w, _, _ = strings.Cut(w, "_") // a tool's name, such as send_email
		if v := verbs[w]; v.role == effecting && v.forms&(bare|ing) != 0 && w != "record" && w != "order" && w != "message" {
			found |= v.topic
		}
		for family, nouns := range topicNouns {
			if nouns[w] {
				found |= family
			}
		}
	}
	return found
}
