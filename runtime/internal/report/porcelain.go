package report

import (
	"bufio"
	"strconv"
	"strings"
)

// blame reads git's porcelain format. An ignored revision would give lines that its note does not mean.
func (g *plumbing) blame(path string, ranges []string, flags ...string) (lines []Line, origins []origin, err error) {
	args := append([]string{"blame", "--porcelain", "--no-textconv", "--no-ignore-revs-file"}, flags...)
	for _, span := range ranges {
		args = append(args, "-L", span)
	}
	err = g.stream(nil, func(out *bufio.Reader) error {
		var heading []string // commit, line in it, and line now
		paths := map[string]string{}
		for {
			text, err := out.ReadString('\n')
			if err != nil {
				return err
			}
			text = strings.TrimSuffix(text, "\n")
			if name, isPath := strings.CutPrefix(text, "filename "); len(heading) < 3 {
				heading = strings.Fields(text)
			} else if isPath {
				paths[heading[0]] = unquote(name)
			} else if text, isLine := strings.CutPrefix(text, "\t"); isLine {
				o, line := origin{path: paths[heading[0]]}, Line{Text: strings.TrimSuffix(text, "\r")}
				if strings.Trim(heading[0], "0") != "" {
					o.commit = heading[0]
				}
				o.line, _ = strconv.Atoi(heading[1])
				line.Number, _ = strconv.Atoi(heading[2])
				lines, origins, heading = append(lines, line), append(origins, o), nil
			}
		}
	}, append(args, "--", path)...)
	return lines, origins, err
}
