# Add this job to .gitlab-ci.yml, and set the CI/CD variable X7_ARCHIVE to the address of your copy
# of x7_VERSION_linux_amd64.tar.gz. Under Settings > CI/CD > Job token permissions, allow Git push
# requests to the repository.
# Its commands are tested against a local repository. It has never run on GitLab.
x7-recover:
  image: buildpack-deps:stable-scm # It has git and curl.
  rules:
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    GIT_DEPTH: 0
  script:
    - x7_dir=$(mktemp -d) && PATH=$x7_dir:$PATH
    - curl -fsSL "$X7_ARCHIVE" | tar -xz -C "$x7_dir" x7
    - x7 notes recover
    - x7 notes sync
