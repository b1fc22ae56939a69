package survey

import (
	"cmp"
	"errors"
	"os"
	"unicode/utf8"

	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/finding"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
	"github.com/x7-code-line/x7/schemas"
)

// parse reads a source's Root, and reports what the editor would not get past.
func (s *Survey) parse(source *Source) {
	data, err := readFile(source.Path)
	if err != nil {
		s.reportLine(source.Path, 0, finding.Unreadable, finding.Error, "The file cannot be read: "+err.Error()+".",
			"Make it a regular file that you can read, or remove it.")
		source.Dropped = finding.Unreadable
		return
	}
	code := finding.BadJSON
	if source.isTOML() {
		code = finding.BadTOML
		data, source.tomlLines, err = tomlAsJSON(data)
	}
	var document *jsonedit.Document
	if err == nil {
		document, err = jsonedit.Parse(data)
	}
	if err != nil {
		refusal := &jsonedit.Error{Cause: err.Error()}
		errors.As(err, &refusal)
		s.drop(source, refusal.Line, code, refusal.Cause, "Correct the file, and save it as UTF-8.")
		return
	}
	source.Root = document.Root()
	if s.Conduct.Loading.StrictUTF8 && !utf8.Valid(data) {
		s.drop(source, 0, code, "it is not in UTF-8", "Save it as UTF-8.")
	}
	if !source.isTOML() {
		s.checkDialect(source, document.Dialect)
	}
}

func readFile(path string) ([]byte, error) {
	if _, err := os.Stat(path); disk.Missing(err) {
		return nil, errors.New("it is a link to nothing")
	} else if err != nil {
		return nil, err
	}
	found, err := disk.ReadAtMost(schemas.RealPath(path), jsonedit.MaxSize)
	return found.Data, err
}

func (s *Survey) checkDialect(source *Source, dialect jsonedit.Dialect) {
	loading, rules := s.Conduct.Loading, s.Editor.Rules
	unsure := ""
	if loading.Unconfirmed {
		unsure = s.Editor.Title
	}
	// refuse reports an error, or a warning if only the client named is thought to mind.
	refuse := func(client string, line int, cause, fix string) {
		if client == "" {
			s.drop(source, line, finding.BadJSON, cause, fix)
		} else {
			s.reportLine(source.Path, line, finding.BadJSON, finding.Warning, "The file may be ignored by "+client+": "+cause+".", fix)
		}
	}
	if dialect.BOM && (!rules.AcceptsBOM || loading.BOMCaveat != "") {
		refuse(cmp.Or(loading.BOMCaveat, unsure), 1, "it starts with a byte order mark (BOM)", "Save it as UTF-8 without a BOM.")
	}
	if dialect.CommentLine > 0 && !rules.AcceptsComments {
		refuse(unsure, dialect.CommentLine, "it has a comment, which JSON does not allow", "Remove every comment.")
	}
	if dialect.TrailingCommaLine > 0 {
		refuse("", dialect.TrailingCommaLine, "it has a trailing comma, which JSON does not allow", "Remove the comma.")
	}
	if source.Root == nil && !loading.AcceptsEmpty {
		refuse(unsure, 0, "it is empty", "Write {} in it, or delete it.")
	}
}
