//go:build !unix

package content

import "io/fs"

func inode(fs.FileInfo) uint64 { return 0 }
