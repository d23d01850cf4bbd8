package ingest

import (
	"bufio"
	"crypto/sha256"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/text"
)

// A packed file is a copy if a file that is packed in another way, or not at all, has its name and its content.
// Files that are packed alike are never copies of each other: they may be trials that ended alike.

// copies finds packed duplicates among the files, which it groups by their unpacked names.
type copies struct {
	byName map[string]*sameName
	// soleFile is the path that was named, if there is no other.
	soleFile string
	// onDisk is the file that is being read, and packed holds those that are packed.
	onDisk string
	packed map[string]bool
}

func newCopies(paths []string) copies {
	c := copies{byName: map[string]*sameName{}, packed: map[string]bool{}}
	if len(paths) == 1 {
		c.soleFile = text.Clean(paths[0])
	}
	return c
}

type sameName struct {
	packings map[packing]bool
	// unread are not hashed yet, since no file of their name is packed in another way.
	unread   []input
	contents map[digest]*content
}

// A packing is an archive, a compression, both or neither.
type packing struct{ archive, ending string }

type digest [sha256.Size]byte

// content lists the files with one digest, by their packing.
type content struct {
	first string
	files map[packing][]string
}

// A duplicate is a file that was skipped, and the one that it is a copy of.
type duplicate struct{ copy, original string }

// unpacked gives the file's name without its folder and its compression.
func (in input) unpacked() (name string, p packing) {
	name = filepath.Base(in.name)
	if ending := filepath.Ext(name); strings.EqualFold(ending, ".gz") || strings.EqualFold(ending, ".zst") {
		p.ending = ending
	}
	if in.inArchive {
		p.archive = in.within
	}
	return strings.TrimSuffix(name, p.ending), p
}

// registerPlain notes the plain files before any is read, so that they count and their packed copies do not.
func (c *copies) registerPlain(inputs []input) {
	for _, in := range inputs {
		if _, p := in.unpacked(); p == (packing{}) && in.info != nil && in.info.Mode().IsRegular() {
			n := c.register(in)
			n.unread = append(n.unread, in)
		}
	}
}

func (c *copies) register(in input) *sameName {
	name, p := in.unpacked()
	if c.byName[name] == nil {
		c.byName[name] = &sameName{packings: map[packing]bool{}, contents: map[digest]*content{}}
	}
	c.byName[name].packings[p] = true
	return c.byName[name]
}

// dependOn reports whether a change to a file on disk may change which of those that have been read are copies.
func (c *copies) dependOn(in input) bool {
	name, own := in.unpacked()
	n := c.byName[name]
	hasPackedTwin := n != nil && (len(n.packings) > 1 || !n.packings[own])
	return c.packed[in.name] || own == (packing{}) && hasPackedTwin
}

// isCopy reports whether the file is a packed copy of another, and if so records that.
func (r *reader) isCopy(in input) bool {
	if !in.inArchive {
		r.copies.onDisk = in.name
	}
	_, own := in.unpacked()
	if own == (packing{}) || in.info != nil && !in.info.Mode().IsRegular() {
		return false
	}
	r.copies.packed[r.copies.onDisk] = true
	n := r.copies.register(in)
	canWait := !in.inArchive || in.within == r.copies.soleFile // any other archive is closed before the next is opened
	if len(n.packings) == 1 && canWait {
		n.unread = append(n.unread, in)
		return false
	}
	for _, earlier := range n.unread {
		r.addDigest(n, earlier)
	}
	n.unread = nil
	c := r.addDigest(n, in)
	for other, files := range c.files {
		if other != own && len(files) >= len(c.files[own]) {
			r.duplicates = append(r.duplicates, duplicate{in.name, c.first})
			return true
		}
	}
	return false
}

// addDigest files an input under its content. One that cannot be read matches nothing, and fails later when it is
// read.
func (r *reader) addDigest(n *sameName, in input) *content {
	d, err := r.digestOf(in)
	if err != nil {
		return &content{}
	}
	if n.contents[d] == nil {
		n.contents[d] = &content{first: in.name, files: map[packing][]string{}}
	}
	_, p := in.unpacked()
	c := n.contents[d]
	if !slices.Contains(c.files[p], in.name) { // a file that is followed may be read again
		c.files[p] = append(c.files[p], in.name)
	}
	return c
}

// digestOf holds the file to the limits on unpacking, and leaves their budget as it was.
func (r *reader) digestOf(in input) (d digest, err error) {
	if err := r.ctx.Err(); err != nil {
		return d, err
	}
	before := r.budget
	defer func() { r.budget = before }()
	if in.info != nil {
		r.budget = budget{packed: in.info.Size()}
	}
	opened, err := in.open()
	if err != nil {
		return d, err
	}
	defer func() { _ = opened.Close() }()
	buffered := bufio.NewReader(opened)
	var plain io.Reader = buffered
	head, _ := buffered.Peek(tarHeader) // a file may be shorter
	if c, isCompressed := compressionOf(head); isCompressed {
		unpacked, err := c.open(buffered)
		if err != nil {
			return d, err
		}
		defer func() { _ = unpacked.Close() }()
		plain = budgetReader{unpacked, &r.budget}
	}
	hash := sha256.New()
	_, err = io.Copy(hash, plain)
	return digest(hash.Sum(nil)), err
}

func (r *reader) warnOfCopies() {
	switch n := len(r.duplicates); {
	case n == 1:
		r.set.Warn("%s is a packed copy of %s, and they count once.", r.duplicates[0].copy, r.duplicates[0].original)
	case n > 1:
		r.set.Warn("%s files are packed copies of others, as %s is of %s, and each counts once.", numfmt.Count(n), r.duplicates[0].copy, r.duplicates[0].original)
	}
}
