# sessionStart: notes when the session began, and excuses one that cannot edit.
$ErrorActionPreference = 'Stop'
[string] $state = Join-Path (Split-Path $PSScriptRoot) 'changelog'
# Windows PowerShell would read [Console]::In in the console's code page.
[string] $payload = [IO.StreamReader]::new([Console]::OpenStandardInput(), [Text.Encoding]::UTF8).ReadToEnd()

[void] [IO.Directory]::CreateDirectory($state)
[IO.File]::Delete((Join-Path $state '.changelog-ack'))
[IO.File]::WriteAllText((Join-Path $state '.session-start'), "`n")

[string] $mode = if ($payload.Trim()) { (ConvertFrom-Json $payload).composer_mode }
if ($mode -and $mode -cne 'agent') {
    '{"env": {"CURSOR_SKIP_CHANGELOG": "1"}}'
} else {
    '{}'
}
