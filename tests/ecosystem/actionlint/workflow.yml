# A workflow with a mistake of most kinds that actionlint finds.
on:
  push:
    branch: main
  schedule:
    - cron: "0 */3 * *"
jobs:
  test:
    strategy:
      matrix:
        os: [ubuntu-latest, linux-latest]
        exclude:
          - node: 20
    runs-on: ${{ matrix.os }}
    needs: [deploy]
    steps:
      - run: echo "${{ github.event.head_commit.message }}"
      - uses: actions/setup-node@v4
        with:
          node_version: 20
      - run: echo ${{ matrix.platform }} ${{ startsWith('a') }} ${{ steps.missing.outputs.value }}
        if: ${{ fromJSON('[1,') == github.repository.name }}
  deploy:
    needs: [test]
    runs-on: ubuntu-latest
    permissions:
      content: write
    steps:
      - run: echo ${{ format('{0} {2}', 1, 2) }}
        shell: dash
