# stop: asks for a changelog entry if a source file is newer than both the session and the changelog.
$ErrorActionPreference = 'Stop'
[string] $root = Split-Path (Split-Path $PSScriptRoot)

[string[]] $extensions = -split '.godot .gd .tscn .tres .res .gdshader .cfg .json .cs .csproj .sh .ps1 .py .bat .cmd'
[string[]] $skipped = -split '.git .cursor .godot node_modules vendor __pycache__ .venv venv bin obj build dist'
[IO.FileInfo] $start = Join-Path $root '.cursor/changelog/.session-start'
[IO.FileInfo] $ack = Join-Path $root '.cursor/changelog/.changelog-ack'
[IO.FileInfo] $changelog = Join-Path $root 'CHANGELOG.md'

function Test-Changed {
    [OutputType([bool])]
    param([string] $Folder, [datetime] $Since)
    # A folder that cannot be read must not hide a change in another.
    foreach ($item in Get-ChildItem -LiteralPath $Folder -Force -ErrorAction Continue) {
        if ($item.LinkType -in 'SymbolicLink', 'Junction') { continue }
        if ($item.PSIsContainer) {
            if ($item.Name -notin $skipped -and (Test-Changed $item.FullName $Since)) { return $true }
        } elseif ($item.Extension -in $extensions -and $item.LastWriteTimeUtc -gt $Since) {
            return $true
        }
    }
    return $false
}

if ($env:CURSOR_SKIP_CHANGELOG -eq '1' -or $ack.Exists -or -not $start.Exists) {
    '{}'
    exit
}

[datetime] $since = $start.LastWriteTimeUtc
if ($changelog.Exists -and $changelog.LastWriteTimeUtc -gt $since) { $since = $changelog.LastWriteTimeUtc }

if (Test-Changed $root $since) {
    '{"followup_message": "Source files changed in this session. Add an entry to CHANGELOG.md, or create .cursor/changelog/.changelog-ack if none is needed."}'
} else {
    '{}'
}
