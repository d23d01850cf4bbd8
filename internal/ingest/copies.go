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

// copies knows the files that have been met, by their names when unpacked.
type copies struct {
	byName map[string]*namesakes
	// soleFile is the path that was named, if there is no other.
	soleFile string
	// onDisk is the file that is being read, and packed holds those that are packed.
	onDisk string
	packed map[string]bool
}

func newCopies(paths []string) copies {
	c := copies{byName: map[string]*namesakes{}, packed: map[string]bool{}}
	if len(paths) == 1 {
		c.soleFile = text.Clean(paths[0])
	}
	return c
}

type namesakes struct {
	packings map[packing]bool
	// unread have no digest yet, since nothing was packed in another way.
	unread   []input
	contents map[digest]*content
}

// A packing is an archive, a compression, both or neither.
type packing struct{ archive, ending string }

type digest [sha256.Size]byte

// content names the files that have it, by their packing.
type content struct {
	first string
	files map[packing][]string
}

// A repeat is a file that was passed over, and the one that it is a copy of.
type repeat struct{ copy, original string }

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

// expect takes in the plain files before any is read, so that it is they that count.
func (c *copies) expect(inputs []input) {
	for _, in := range inputs {
		if _, p := in.unpacked(); p == (packing{}) && in.info != nil && in.info.Mode().IsRegular() {
			n := c.meet(in)
			n.unread = append(n.unread, in)
		}
	}
}

func (c *copies) meet(in input) *namesakes {
	name, p := in.unpacked()
	if c.byName[name] == nil {
		c.byName[name] = &namesakes{packings: map[packing]bool{}, contents: map[digest]*content{}}
	}
	c.byName[name].packings[p] = true
	return c.byName[name]
}

// dependOn reports whether a change to a file on disk may change which of those that have been read are copies.
func (c *copies) dependOn(in input) bool {
	name, own := in.unpacked()
	n := c.byName[name]
	hasPackedNamesake := n != nil && (len(n.packings) > 1 || !n.packings[own])
	return c.packed[in.name] || own == (packing{}) && hasPackedNamesake
}

// isCopy notes the file as one, if it is.
func (r *reader) isCopy(in input) bool {
	if !in.inArchive {
		r.copies.onDisk = in.name
	}
	_, own := in.unpacked()
	if own == (packing{}) || in.info != nil && !in.info.Mode().IsRegular() {
		return false
	}
	r.copies.packed[r.copies.onDisk] = true
	n := r.copies.meet(in)
	canWait := !in.inArchive || in.within == r.copies.soleFile // any other archive is closed before the next is opened
	if len(n.packings) == 1 && canWait {
		n.unread = append(n.unread, in)
		return false
	}
	for _, earlier := range n.unread {
		r.count(n, earlier)
	}
	n.unread = nil
	c := r.count(n, in)
	for other, files := range c.files {
		if other != own && len(files) >= len(c.files[own]) {
			r.repeats = append(r.repeats, repeat{in.name, c.first})
			return true
		}
	}
	return false
}

// count adds a file to those with its content. One that cannot be read has none in common, and its reader says why.
func (r *reader) count(n *namesakes, in input) *content {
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
		plain = unpacker{unpacked, &r.budget}
	}
	hash := sha256.New()
	_, err = io.Copy(hash, plain)
	return digest(hash.Sum(nil)), err
}

func (r *reader) warnOfCopies() {
	switch n := len(r.repeats); {
	case n == 1:
		r.set.Warn("%s is a packed copy of %s, and they count once.", r.repeats[0].copy, r.repeats[0].original)
	case n > 1:
		r.set.Warn("%s files are packed copies of others, as %s is of %s, and each counts once.", numfmt.Count(n), r.repeats[0].copy, r.repeats[0].original)
	}
}
