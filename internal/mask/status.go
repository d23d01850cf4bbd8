package mask

import (
	"net/http"
	"regexp"
	"strconv"
	"strings"
)

var httpStatus = regexp.MustCompile(`(?i)\b(http(?:/[\d.]+)?|http ?error|status(?:[ _]?code)?|error code)[:=]? ?([45]\d\d)\b`)

// nameStatuses puts an HTTP status in words, unless the line has them. As a
// number it would be masked, and 401 and 429 call for different fixes.
func nameStatuses(line string) string {
	if !strings.ContainsAny(line, "45") {
		return line
	}
	return httpStatus.ReplaceAllStringFunc(line, func(found string) string {
		parts := httpStatus.FindStringSubmatch(found)
		code, _ := strconv.Atoi(parts[2]) // it is three digits
		name := http.StatusText(code)
		if strings.Contains(strings.ToLower(line), strings.ToLower(name)) {
			return found
		}
		return parts[1] + " <" + name + ">"
	})
}
