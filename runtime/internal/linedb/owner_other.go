//go:build !unix

package linedb

func giveToOwnerOf(string, ...string) {}
