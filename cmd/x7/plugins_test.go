package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"testing"
	"time"

	"github.com/x7-code-line/x7/schemas"
)

func needNode(t testing.TB) {
	_, err := exec.LookPath("node")
	switch {
	case err != nil && os.Getenv("X7_TEST_REQUIRE_TOOLS") == "1":
		t.Fatal(err)
	case err != nil || runtime.GOOS == "windows":
		t.Skip("needs node and a POSIX shell")
	}
}

// TestPlugins loads the generated plugins in node, and calls them as their agents do. The package
// clienttest has the agents themselves.
func TestPlugins(t *testing.T) {
	needNode(t)
	runScripts(t, "plugins", countingVerbs())
}

// pluginTimer loads Pi's plugin and makes one file call for each line of its input. It answers with the
// nanoseconds that the plugin took, before and after the call together.
const pluginTimer = `
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";
import plugin from "./plugin.mjs";

const on = {};
plugin({ on: (name, handler) => (on[name] = handler) });
const context = { cwd: process.cwd(), sessionManager: { getSessionId: () => "one" } };
const timed = async (name, event) => {
  const start = process.hrtime.bigint();
  await on[name](event, context);
  return process.hrtime.bigint() - start;
};
for await (const line of createInterface({ input: process.stdin })) {
  const input = JSON.parse(line);
  const call = { toolName: "write", toolCallId: input.path, input, content: [] };
  const before = await timed("tool_call", call);
  appendFileSync(input.path, input.content);
  console.log(String(before + (await timed("tool_result", call))));
}
`

// BenchmarkAgents gives what a plugin adds to x7's own time for a file call, and what it costs a hook
// to know every agent, as a share of the time that the quickest hook takes.
func BenchmarkAgents(b *testing.B) {
	needNode(b)
	c := newCourse(b, 100)
	c.editor = schemas.EditorNamed("pi")
	c.write("../x7.yaml", "repos: [repo]\neditors: [pi]\n")
	c.run(binary, "apply", "-f", "../x7.yaml")
	c.write("../plugin.mjs", c.read("../.pi/extensions/x7.js"))
	c.write("../timer.mjs", pluginTimer)
	timer := c.command("node", "../timer.mjs")
	requests, err := timer.StdinPipe()
	c.check(err)
	answers, err := timer.StdoutPipe()
	c.check(err)
	c.check(timer.Start())
	send, receive := json.NewEncoder(requests), json.NewDecoder(answers)

	for b.Loop() {
		c.serial++
		name, text := "new"+strconv.Itoa(c.serial), freshLines(10)
		call := c.writeCall(name, text)
		c.time("pre", c.hookCommand(schemas.PreTool, call))
		c.write(name, text)
		c.time("post", c.hookCommand(schemas.PostTool, call))
		c.time("prompt", c.hookCommand(schemas.Prompt, toolCall{}))

		var took time.Duration
		c.check(send.Encode(jsonObject{"path": filepath.Join(c.dir, name+".twin"), "content": freshLines(10)}))
		c.check(receive.Decode(&took))
		c.samples["plugin"] = append(c.samples["plugin"], took)

		start := time.Now()
		for _, editor := range schemas.Editors() {
			editor.PayloadFormats()
		}
		c.samples["describe"] = append(c.samples["describe"], time.Since(start))
	}
	c.check(requests.Close())
	c.check(timer.Wait())
	c.git("add", "-A")
	c.git("commit", "-qm", "work")
	if got, want := c.trailer("HEAD"), strconv.Itoa(20*c.serial); got != want {
		c.fail("the trailer is %s, want %s", got, want)
	}
	c.report()
	b.ReportMetric(c.median("plugin")-c.median("pre")-c.median("post"), "plugin-adds-ms")
	b.ReportMetric(100*c.median("describe")/c.median("prompt"), "describe-%")
}
