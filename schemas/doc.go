// Package schemas describes the formats that x7 does not choose alone: each editor's contract,
// git's folder layout, and the files through which the reconciler and the runtime meet.
//
// It reads files and never writes one. It prepares git commands, but starts no process.
package schemas
