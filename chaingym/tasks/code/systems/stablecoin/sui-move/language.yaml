format: 1
deliverables:
  - sources/**/*.move
entry_points:
  - stablecoin::stablecoin
also_breaks: {pause: [ownership]}
