package schemas

import "io/fs"

// ownedByThisUser takes every folder for the user's. On Windows a user's own folders often belong to
// the group of administrators, and making a symlink takes a privilege.
func ownedByThisUser(fs.FileInfo) bool {
	return true
}
