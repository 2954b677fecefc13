format: 1
deliverables:
  - sources/**/*.move
entry_points:
  - bridge::bridge
also_breaks: {controls: [attester_set]}
