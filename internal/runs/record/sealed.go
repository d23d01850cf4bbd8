package record

// Sealed is a Book, or none, that only this module can open. An exported type
// can hold one without making its contents a promise.
type Sealed struct {
	book      *Book
	origin    Origin
	hidesText bool
	audience  ModelEditor // nil unless it is numbered for one
}

// An Origin is one reading of files that are followed as they grow.
type Origin interface {
	Status() Status
}

// Status is what there is to say of such a reading.
type Status struct {
	// Badge is a word or two for a corner of the screen, once the runs are known to be live.
	Badge string
	// Waiting says, in paragraphs, where runs are expected from.
	Waiting []string
	// Unfinished counts the traces that wait for their roots.
	Unfinished int
}

// Seal wraps a book.
func Seal(b *Book) Sealed { return Sealed{book: b} }

// Unseal returns the book, or nil.
func Unseal(s Sealed) *Book { return s.book }

// OriginOf is nil unless the runs are followed.
func OriginOf(s Sealed) Origin { return s.origin }

// StatusOf is empty unless the runs are followed.
func StatusOf(s Sealed) Status {
	if s.origin == nil {
		return Status{}
	}
	status := s.origin.Status()
	if IsForAudience(s) {
		status.Waiting = []string{"Waiting for runs."}
	}
	return status
}

// Reseal wraps a book, which may be nil, in place of another, and hides what that hid.
func Reseal(before Sealed, b *Book, origin Origin) Sealed {
	s := Sealed{book: b, origin: origin}
	switch {
	case IsForAudience(before):
		return ForAudience(s, before.audience)
	case before.hidesText:
		return WithoutText(s)
	}
	return s
}

// HidesText reports whether its user is kept from what the files say.
func HidesText(s Sealed) bool { return s.hidesText }

// WithoutText has nothing of the errors' messages, and nor has what is resealed in its place.
func WithoutText(s Sealed) Sealed {
	if s.book != nil {
		s.book = s.book.withoutText()
	}
	s.hidesText = s != Sealed{}
	return s
}

// IsForAudience reports whether it has been through ForAudience.
func IsForAudience(s Sealed) bool { return s.audience != nil }

// ForAudience is WithoutText, with numbers for tasks and files too.
func ForAudience(s Sealed, editor ModelEditor) Sealed {
	if s == (Sealed{}) {
		return s
	}
	if s.book != nil {
		s.book = s.book.numbered(editor)
	}
	s.hidesText = true
	s.audience = editor
	return s
}
