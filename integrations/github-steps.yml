      # `uses:` could only name a repository on this forge, where a stranger may own the name.
      - name: Install the verifier
        shell: bash
        env:
          AIDLC_VERIFIER: verifier/repository@revision
        run: |
          export AIDLC_REPOSITORY="${AIDLC_VERIFIER%@*}" AIDLC_REVISION="${AIDLC_VERIFIER##*@}"
          rm -rf "$RUNNER_TEMP/git-aidlc-source"
          git init --quiet --object-format=sha1 "$RUNNER_TEMP/git-aidlc-source"
          cd "$RUNNER_TEMP/git-aidlc-source"
          git fetch --quiet --depth 1 "$AIDLC_REPOSITORY" "$AIDLC_REVISION"
          git -c core.autocrlf=false checkout --quiet FETCH_HEAD
          sh integrations/install.sh "$RUNNER_TEMP/git-aidlc"
      - name: Verify
        shell: bash
        env:
          GITHUB_TOKEN: ${{ github.token }}
          AIDLC_HEAD: ${{ github.event.merge_group.head_sha || github.event.pull_request.head.sha }}
          AIDLC_QUEUE_BRANCH: ${{ github.event.merge_group.head_ref }}
        run: sh "$RUNNER_TEMP/git-aidlc-source/integrations/github-verify.sh" "$RUNNER_TEMP/git-aidlc/bin/git-aidlc"
