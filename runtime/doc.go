// Package runtime is what installed hooks call: it records who writes each line, ends commits with
// their count, reads the counts back, and runs hooks' scripts.
//
// It learns the configuration only from the files that apply has put in a state folder. It writes to
// that folder, to the commit message that git hands it, and to the notes when asked to.
package runtime
