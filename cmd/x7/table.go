package main

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/fatih/color"
	"github.com/rivo/uniseg"

	"github.com/x7-code-line/x7/runtime"
)

// printTable aligns cells by the room that they take on a terminal. align has an l or an r for each
// column. The last cell of a row is written as it is, and so may be painted.
func printTable(to io.Writer, align string, rows [][]string) error {
	widths := make([]int, len(align))
	for _, row := range rows {
		for i := range align {
			row[i] = strings.ReplaceAll(oneLine(row[i]), "\t", `\t`)
			widths[i] = max(widths[i], uniseg.StringWidth(row[i]))
		}
	}
	w := bufio.NewWriter(to)
	for _, row := range rows {
		for i, side := range align {
			if padding := strings.Repeat(" ", widths[i]-uniseg.StringWidth(row[i])); side == 'l' {
				row[i] += padding
			} else {
				row[i] = padding + row[i]
			}
		}
		fmt.Fprintln(w, strings.TrimRight(strings.Join(row, "  "), " "))
	}
	return w.Flush()
}

// shareCells returns the agents' share as a figure and as a bar, which is empty or full only at 0 and 100%.
func shareCells(lines runtime.Lines, prefix string) []string {
	const width = 20
	if lines.Added == 0 {
		return []string{"-", ""}
	}
	share := float64(lines.AI) / float64(lines.Added)
	filled := int(share*width + 0.5)
	if lines.AI > 0 && lines.AI < lines.Added {
		filled = min(max(filled, 1), width-1)
	}
	return []string{fmt.Sprintf("%s%.1f%%", prefix, 100*share), color.BlueString(strings.Repeat("█", filled)) + strings.Repeat("░", width-filled)}
}
