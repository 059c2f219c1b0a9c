name: acp-check
description: Checks that an Agent Client Protocol agent will work in Devin Desktop. The project needs no package.json.
inputs:
  args:
    description: The words that follow acp-check. Quotes hold words together, and nothing is expanded.
    default: ""
  working-directory:
    description: The folder to run in, where acp-check.config.json is looked for.
    default: .
runs:
  using: composite
  steps:
    # The job's own Node is used, since setting up another would change the one that the agent gets.
    - name: Build acp-check
      shell: bash
      working-directory: ${{ github.action_path }}
      run: node scripts/action-build.js
    - name: Check the agent
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ACP_CHECK_ARGS: ${{ inputs.args }}
      run: node "$GITHUB_ACTION_PATH/scripts/action.js"
