//go:build !unix

package tracker

import "io/fs"

func inode(fs.FileInfo) uint64 { return 0 }
