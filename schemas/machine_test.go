package schemas

import "testing"

func TestDebuggingIsOffUnlessAskedFor(t *testing.T) {
	for value, want := range map[string]bool{"": false, "0": false, "false": false, "False": false, "off": false, "1": true, "true": true} {
		if got := (Machine{Env: []string{"X7_CODE_LINE_DEBUG=" + value}}).Debugging(); got != want {
			t.Errorf("X7_CODE_LINE_DEBUG=%s gives %v", value, got)
		}
	}
}
