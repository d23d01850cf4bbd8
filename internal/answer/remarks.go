package answer

import "slices"

// A remark is a sentence, with the names of the rows that it holds for.
type remark struct {
	words string
	rows  []string
}

// remarks has each sentence once, in the order in which they first came.
type remarks []remark

func (all *remarks) add(row string, sentences []string) {
	for _, words := range sentences {
		if i := slices.IndexFunc(*all, func(r remark) bool { return r.words == words }); i >= 0 {
			(*all)[i].rows = append((*all)[i].rows, row)
		} else {
			*all = append(*all, remark{words, []string{row}})
		}
	}
}
