package mergedjson

import (
	"slices"

	"github.com/x7-code-line/x7/reconcile/internal/command"
	"github.com/x7-code-line/x7/reconcile/internal/editorfile/format"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
)

// UserHandler is a handler that neither calls x7 nor is claimed by a base.
type UserHandler struct {
	// Handler has no Command if it is of another type, such as a prompt for the model.
	format.Handler
	// GroupKeys lists the members of the handler's group besides its matcher and its handlers.
	GroupKeys []string
}

// UserHandlers returns the handlers in request.Current that none of request.Others claims, in the file's order.
func UserHandlers(request format.Request) ([]UserHandler, error) {
	file, err := openTree(request)
	if err != nil {
		return nil, err
	}
	shape := request.Editor.Shape
	reader := slotReader{request, file, comparer{request.Editor}}
	var handlers []UserHandler
	for _, event := range file.at(hooksPath(shape)).Children() {
		for _, s := range reader.readAll(event.Key()) {
			_, callsX7 := command.Recognise(s.Command, request.Want.Binary)
			if callsX7 || s.otherClaim != nil || s.node.Kind() != jsonedit.Object {
				continue
			}
			handler := UserHandler{Handler: reader.asFound(s)}
			for _, member := range s.group.Children() {
				if shape.Grouped && !slices.Contains([]string{shape.Keys.Matcher, shape.Keys.Group}, member.Key()) {
					handler.GroupKeys = append(handler.GroupKeys, member.Key())
				}
			}
			handlers = append(handlers, handler)
		}
	}
	return handlers, file.err
}
