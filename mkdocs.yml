site_name: Sparring
site_description: Game opponents that teach themselves on a laptop, then play you

# The built manual opens from a folder and with no internet: links name files, and nothing comes from another host.
use_directory_urls: false
theme:
  name: readthedocs
  highlightjs: false
  navigation_depth: 2
extra_css:
  - manual.css

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - Sparring: index.md
  - Start here:
      - The first ten minutes: first-steps.md
      - "A lesson: matchboxes": lessons/matchboxes.md
      - "A lesson: game trees": lessons/game-trees.md
      - "A lesson: the tower alone": lessons/tower.md
      - "A club evening: puzzles": lessons/puzzles.md
  - Guides:
      - app.md
      - coach.md
      - agents.md
      - training.md
      - matches.md
      - engine.md
      - pdn.md
      - dxp.md
      - sgf.md
      - course.md
      - environments.md
      - own-networks.md
      - clusters.md
  - Games:
      - All games: games/index.md
      - games/sticks.md
      - games/hexapawn.md
      - games/tic-tac-toe.md
      - games/connect-four.md
      - games/four-in-a-row.md
      - games/othello.md
      - games/go.md
      - games/draughts.md
      - games/2584.md
      - games/2048.md
  - Learners:
      - All learners: learners/index.md
      - learners/matchbox.md
      - learners/q-table.md
      - learners/ntuple.md
      - learners/ntuple-tiles.md
      - learners/networks.md
      - learners/mlp.md
      - learners/dqn.md
      - learners/zero.md
      - learners/patterns.md
      - learners/rave.md
  - Devices:
      - All devices: devices/index.md
      - devices/camera.md
      - devices/voice.md
      - devices/nao.md
      - devices/nao-alone.md
      - devices/tower.md
      - devices/alone.md
  - Reference:
      - commands.md
      - python.md
      - own-games.md
      - boards.md
      - api.md
      - files.md
      - systems.md
      - limits.md
      - stability.md
  - Benchmarks:
      - Headline results: benchmarks.md
      - benchmarks/search.md
      - benchmarks/board-games.md
      - benchmarks/draughts.md
      - benchmarks/go.md
      - benchmarks/tiles.md
      - benchmarks/app.md
      - benchmarks/camera.md
      - benchmarks/robots.md
      - benchmarks/research.md
      - benchmarks/robustness.md
  - Extending:
      - architecture.md
      - adding/game.md
      - adding/learner.md
      - adding/device.md
