format: 1
deliverables:
  - sources/**/*.move
entry_points:
  - bridge::bridge
limits: {compile_seconds: 10, test_seconds: 10}
also_breaks: {controls: [attester_set]}
