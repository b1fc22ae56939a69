//go:build linux

package clienttest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// An agent says how to run one real client, and how its model asks for things. Paths are absolute.
type agent struct {
	name string
	// model is the name that x7 should report. It is "" if the agent's hooks do not tell.
	model string
	// thinkingTime is how long the model takes over its first reply.
	thinkingTime time.Duration
	// start sets the agent up to use the model at url, and returns the command that plays one turn.
	start func(s *stage, url string) []string

	create  func(path, text string) call
	replace replacer
	shell   func(command string) call
	// delegate is nil if the agent has no subagents, or none that this model can script.
	delegate func(prompt string) call

	cannotCommit bool // Its sandbox or its shell keeps git from committing with hooks.
	commitsAlone bool // It refuses a command that commits and does more.
	hasPlugin    bool
}

func agents() []agent {
	return []agent{claude(), codex(), gemini(), copilot(), qwen(), droid(), openCode(), kilo(), pi(), cline()}
}

// installed returns the first file in node_modules that matches a pattern.
func (s *stage) installed(pattern string) string {
	files, _ := filepath.Glob(filepath.Join(os.Getenv(clientsVar), "node_modules", pattern))
	if len(files) == 0 {
		s.Fatalf("%s is not installed: run .ci/clients", pattern)
	}
	shortest := files[0] // Longer names are builds for other C libraries and older processors.
	for _, file := range files {
		if len(file) < len(shortest) {
			shortest = file
		}
	}
	return shortest
}

func node() string { return filepath.Join(os.Getenv(clientsVar), "node/bin/node") }

func (s *stage) setenv(assignments ...string) { s.env = append(s.env, assignments...) }

func createTool(tool, pathKey, textKey string) func(path, text string) call {
	return func(path, text string) call { return call{tool, object{pathKey: path, textKey: text}} }
}

type replacer = func(path, oldLine, newLine string) []call

func replaceTool(tool, pathKey, oldKey, newKey string) replacer {
	return func(path, oldLine, newLine string) []call {
		return []call{{tool, object{pathKey: path, oldKey: oldLine, newKey: newLine}}}
	}
}

// afterReading serves an agent that refuses to change a file which it has not read.
func afterReading(tool, pathKey string, replace replacer) replacer {
	return func(path, oldLine, newLine string) []call {
		return append([]call{{tool, object{pathKey: path}}}, replace(path, oldLine, newLine)...)
	}
}

func shellTool(tool, key string) func(command string) call {
	return func(command string) call { return call{tool, object{key: command}} }
}

func claude() agent {
	return agent{
		name: "claude",
		start: func(s *stage, url string) []string {
			s.setenv("ANTHROPIC_BASE_URL="+url, "ANTHROPIC_API_KEY=dummy", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "CLAUDE_CODE_MAX_RETRIES=0")
			return []string{s.installed("@anthropic-ai/claude-code-linux-*/claude"), "-p", "Begin.", "--allowedTools", "Bash", "Write", "Edit", "Agent"}
		},
		create:  createTool("Write", "file_path", "content"),
		replace: afterReading("Read", "file_path", replaceTool("Edit", "file_path", "old_string", "new_string")),
		shell:   shellTool("Bash", "command"),
		delegate: func(prompt string) call {
			return call{"Agent", object{"description": "A part", "prompt": prompt, "subagent_type": "general-purpose", "run_in_background": false}}
		},
	}
}

func codex() agent {
	patch := func(body string) call { return call{"apply_patch", "*** Begin Patch\n" + body + "*** End Patch\n"} }
	return agent{
		name: "codex", model: "gpt-5.5",
		start: func(s *stage, url string) []string {
			s.write("~/.codex/config.toml", fmt.Sprintf(`model = "gpt-5.5"
model_provider = "local"
check_for_update_on_startup = false
[analytics]
enabled = false
[features]
apps = false
plugins = false
[model_providers.local]
name = "local"
base_url = "%s/v1"
wire_api = "responses"
[projects.%q]
trust_level = "trusted"
`, url, s.repo))
			// The flag stands for the user's review of the hooks, which needs a terminal.
			program := s.installed("@openai/codex-linux-*/vendor/*/bin/codex")
			return []string{program, "exec", "--sandbox", "workspace-write", "--dangerously-bypass-hook-trust", "Begin."}
		},
		create: func(path, text string) call {
			return patch("*** Add File: " + path + "\n+" + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n+") + "\n")
		},
		replace: func(path, oldLine, newLine string) []call {
			return []call{patch("*** Update File: " + path + "\n@@\n-" + oldLine + "\n+" + newLine + "\n")}
		},
		shell: shellTool("exec_command", "cmd"), cannotCommit: true,
	}
}

func gemini() agent {
	return agent{
		name: "gemini",
		start: func(s *stage, url string) []string {
			s.addSettings("~/.gemini/settings.json", object{
				"security": object{"auth": object{"selectedType": "gemini-api-key"}},
				"general":  object{"enableAutoUpdate": false}, "privacy": object{"usageStatisticsEnabled": false},
			})
			s.setenv("GOOGLE_GEMINI_BASE_URL="+url, "GEMINI_API_KEY=dummy", "GEMINI_MODEL=gemini-2.5-pro",
				"GEMINI_CLI_TRUST_WORKSPACE=true", "GEMINI_CLI_NO_RELAUNCH=true", "METADATA_SERVER_DETECTION=none")
			return []string{node(), s.installed("@google/gemini-cli/bundle/gemini.js"), "--yolo", "-p", "Begin."}
		},
		create: createTool("write_file", "file_path", "content"),
		replace: func(path, oldLine, newLine string) []call {
			return []call{{"replace", object{"file_path": path, "instruction": "Change the line.", "old_string": oldLine, "new_string": newLine}}}
		},
		shell: shellTool("run_shell_command", "command"), cannotCommit: true,
	}
}

func copilot() agent {
	return agent{
		name: "copilot", model: "model-1",
		thinkingTime: 2 * time.Second, // It records the model only about a second after a conversation starts.
		start: func(s *stage, url string) []string {
			s.setenv("COPILOT_PROVIDER_BASE_URL="+url+"/v1", "COPILOT_PROVIDER_API_KEY=dummy", "COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false")
			return []string{s.installed("@github/copilot-linux-*/copilot"), "--model", "model-1", "--allow-all-tools", "--trust-folder", "-p", "Begin."}
		},
		create:  createTool("create", "path", "file_text"),
		replace: replaceTool("edit", "path", "old_str", "new_str"),
		shell:   func(command string) call { return call{"bash", object{"command": command, "description": "A step"}} },
		delegate: func(prompt string) call {
			return call{"task", object{"name": "part", "description": "A part", "prompt": prompt, "agent_type": "general-purpose"}}
		},
	}
}

func qwen() agent {
	return agent{
		name: "qwen", model: "model-1",
		start: func(s *stage, url string) []string {
			s.addSettings("~/.qwen/settings.json", object{
				"security": object{"auth": object{"selectedType": "openai"}}, "memory": object{"enableManagedAutoMemory": false},
				"general": object{"enableAutoUpdate": false}, "privacy": object{"usageStatisticsEnabled": false},
			})
			s.setenv("OPENAI_BASE_URL="+url+"/v1", "OPENAI_API_KEY=dummy", "OPENAI_MODEL=model-1", "QWEN_CODE_NO_RELAUNCH=true")
			return []string{node(), s.installed("@qwen-code/qwen-code/cli.js"), "--yolo", "-p", "Begin."}
		},
		create:  createTool("write_file", "file_path", "content"),
		replace: afterReading("read_file", "file_path", replaceTool("edit", "file_path", "old_string", "new_string")),
		shell:   shellTool("run_shell_command", "command"),
		delegate: func(prompt string) call {
			return call{"agent", object{"description": "A part", "prompt": prompt, "subagent_type": "general-purpose", "run_in_background": false}}
		},
	}
}

func droid() agent {
	return agent{
		name: "droid", model: "custom:model-1-0",
		start: func(s *stage, url string) []string {
			custom := object{"model": "model-1", "provider": "generic-chat-completion-api", "baseUrl": url + "/v1", "apiKey": "dummy"}
			s.addSettings("~/.factory/settings.json", object{"customModels": []object{custom}, "cloudSessionSync": false})
			s.setenv("FACTORY_DROID_AUTO_UPDATE_ENABLED=false", "FACTORY_OTEL_ENABLED=false", "OTEL_SDK_DISABLED=true")
			return []string{s.installed("@factory/cli-linux-*/bin/droid"), "exec", "--auto", "high", "--model", "custom:model-1", "Begin."}
		},
		create:  createTool("Create", "file_path", "content"),
		replace: afterReading("Read", "file_path", replaceTool("Edit", "file_path", "old_str", "new_str")),
		shell: func(command string) call {
			return call{"Execute", object{"command": command, "summary": "A step", "riskLevel": "low", "riskLevelReason": "It is scripted."}}
		},
		// Its subagents need a daemon, which it does not start offline.
		commitsAlone: true,
	}
}

func openCode() agent {
	return agent{
		name: "opencode", model: "model-1",
		start: func(s *stage, url string) []string {
			s.addSettings("~/.config/opencode/opencode.json", openCodeSettings(url))
			// With a plugin present it runs npm, which otherwise retries for a minute.
			s.setenv("npm_config_offline=true", "OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1")
			return []string{s.installed("opencode-linux-*/bin/opencode"), "run", "Begin."}
		},
		create:  createTool("write", "filePath", "content"),
		replace: afterReading("read", "filePath", replaceTool("edit", "filePath", "oldString", "newString")),
		shell:   shellTool("bash", "command"),
		delegate: func(prompt string) call {
			return call{"task", object{"description": "A part", "prompt": prompt, "subagent_type": "general"}}
		},
		hasPlugin: true,
	}
}

func openCodeSettings(url string) object {
	provider := object{"npm": "@ai-sdk/anthropic", "models": object{"model-1": object{}}, "options": object{"baseURL": url + "/v1", "apiKey": "dummy"}}
	return object{"provider": object{"local": provider}, "enabled_providers": []string{"local"}, "model": "local/model-1", "share": "disabled"}
}

func kilo() agent {
	derived := openCode()
	derived.name = "kilo"
	derived.start = func(s *stage, url string) []string {
		s.addSettings("~/.config/kilo/kilo.json", openCodeSettings(url))
		s.setenv("npm_config_offline=true", "KILO_DISABLE_AUTOUPDATE=1", "KILO_DISABLE_MODELS_FETCH=1", "KILO_NO_DAEMON=1",
			"KILO_TELEMETRY_LEVEL=off", "KILO_DISABLE_SESSION_INGEST=1", "KILO_DISABLE_PRESENCE=1")
		return []string{s.installed("@kilocode/cli-linux-*/bin/kilo"), "run", "--auto", "Begin."}
	}
	return derived
}

func pi() agent {
	return agent{
		name: "pi", model: "model-1",
		start: func(s *stage, url string) []string {
			provider := object{"api": "anthropic-messages", "baseUrl": url, "apiKey": "dummy", "models": []object{{"id": "model-1"}}}
			s.addSettings("~/.pi/agent/models.json", object{"providers": object{"local": provider}})
			s.setenv("PI_OFFLINE=1", "PI_TELEMETRY=0")
			program := s.installed("@earendil-works/pi-coding-agent/dist/bundle/cli.js")
			return []string{node(), program, "--approve", "--model", "local/model-1", "-p", "Begin."}
		},
		create: createTool("write", "path", "content"),
		replace: func(path, oldLine, newLine string) []call {
			return []call{{"edit", object{"path": "@" + path, "edits": []object{{"oldText": oldLine, "newText": newLine}}}}}
		},
		shell: shellTool("bash", "command"), hasPlugin: true,
	}
}

func cline() agent {
	return agent{
		name: "cline", model: "model-1",
		start: func(s *stage, url string) []string {
			settings := object{"provider": "anthropic", "model": "model-1", "baseUrl": url + "/v1", "apiKey": "dummy"}
			s.addSettings("~/.cline/data/settings/providers.json", object{
				"version": 1, "providers": object{"anthropic": object{"settings": settings, "updatedAt": "2026-01-01T00:00:00.000Z"}},
			})
			// On a busy machine Cline's usual time for loading a plugin is too short.
			s.setenv("CLINE_SESSION_BACKEND_MODE=local", "CLINE_NO_AUTO_UPDATE=1", "CLINE_TELEMETRY_DISABLED=1", "CLINE_PLUGIN_IMPORT_TIMEOUT_MS=60000")
			return []string{s.installed("@cline/cli-linux-*/bin/cline"), "--act", "--provider", "anthropic", "Begin now."}
		},
		create:    createTool("editor", "path", "new_text"),
		replace:   replaceTool("editor", "path", "old_text", "new_text"),
		shell:     func(command string) call { return call{"run_commands", object{"commands": []string{command}}} },
		delegate:  func(prompt string) call { return call{"spawn_agent", object{"systemPrompt": "Help.", "task": prompt}} },
		hasPlugin: true,
	}
}
