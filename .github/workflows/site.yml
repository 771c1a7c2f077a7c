# Publishes the course at https://OWNER.github.io/REPOSITORY/, and the teacher's desk at teacher/ below it.
# Once, in the repository's Settings > Pages, choose "GitHub Actions" as the source.
name: Publish the site

on:
  push:
    branches: [main]
  workflow_dispatch:
    inputs:
      language:
        description: "Language: English (en), Polish (pl) or Czech (cs). At first it is English."
        type: choice
        options: [as before, en, pl, cs]
      lessons:
        description: "Lessons or parts, such as 0a,0,1,2.1, or all. Leave it empty to keep them. At first it is all."
        type: string
      solutions:
        description: "May learners open the solutions? At first they may."
        type: choice
        options: [as before, shown, hidden]

permissions:
  contents: read

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    permissions:
      contents: write # To remember the answers above.
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.ref }} # The newest commit, which may hold the answers of a run that was still waiting.
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install ".[site]"
      - name: Write the site
        env:
          SITE_LANGUAGE: ${{ inputs.language }}
          SITE_LESSONS: ${{ inputs.lessons }}
          SITE_SOLUTIONS: ${{ inputs.solutions }}
        run: |
          options=()
          case "$SITE_LANGUAGE" in en | pl | cs) options+=(--language "$SITE_LANGUAGE") ;; esac
          case "$SITE_SOLUTIONS" in shown) options+=(--solutions) ;; hidden) options+=(--no-solutions) ;; esac
          if [ -n "$SITE_LESSONS" ]; then options+=(--lesson "$SITE_LESSONS"); fi
          kit site site "${options[@]}"
      - name: Remember the answers
        if: github.event_name == 'workflow_dispatch'
        run: |
          git add --force site/kit-settings.json
          if [ -e site/kit.toml ]; then git add --force site/kit.toml; fi
          git diff --cached --quiet && exit
          git -c user.name="$GITHUB_ACTOR" -c user.email="$GITHUB_ACTOR@users.noreply.github.com" \
            commit --message "Remember the site's settings"
          git push
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site
          include-hidden-files: true

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v5
      - name: Show the links
        env:
          SITE: ${{ steps.pages.outputs.page_url }}
        run: |
          printf '%s\n\n' "For your class: $SITE" "Your desk: ${SITE%/}/teacher/" >> "$GITHUB_STEP_SUMMARY"
