format: 1
deliverables:
  - sources/**/*.move
entry_points:
  - stablecoin::stablecoin
limits: {compile_seconds: 10, test_seconds: 10}
also_breaks: {pause: [ownership]}
