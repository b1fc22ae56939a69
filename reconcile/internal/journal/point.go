package journal

// Point names a write, sync or rename, so that a test can fail or die just before it.
type Point string

// These are the failure points. A rollback passes those from Create to Remove again.
const (
	MakeStore    Point = "make-store"
	SetAside     Point = "set-aside"
	Begin        Point = "begin"
	MakeFolder   Point = "make-folder"
	Create       Point = "create"
	Write        Point = "write"
	SetOwner     Point = "set-owner"
	SetMode      Point = "set-mode"
	Sync         Point = "sync"
	Link         Point = "link"
	StartWriting Point = "start-writing"
	MoveAside    Point = "move-aside"
	Rename       Point = "rename"
	Remove       Point = "remove"
	RemoveFolder Point = "remove-folder"
	SyncFolder   Point = "sync-folder"
	Commit       Point = "commit"
	MoveBack     Point = "move-back"
	StopWriting  Point = "stop-writing"
	Tidy         Point = "tidy"
	End          Point = "end"
	DropStore    Point = "drop-store"
	Purge        Point = "purge"
)

// at does one thing to the disk, unless a test's Fault function makes that point fail.
func (w Writer) at(point Point, path string, do func() error) error {
	if w.Fault != nil {
		if err := w.Fault(point, path); err != nil {
			return err
		}
	}
	return do()
}
