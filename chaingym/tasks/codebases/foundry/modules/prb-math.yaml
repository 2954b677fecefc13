# The modules of PRBMath that are tested. harness.py explains the fields, and draws.py the pools.
# Its logarithms and powers are left out, because their last digits depend on the algorithm.
- name: Common
  files: [Common.sol]
  skip: exp2
  keep: mulDivSigned  # which reverts on a result of type(int256).min, although that fits
- name: UD60x18
  files: [ud60x18/Math.sol, ud60x18/Conversions.sol]
  skip: &approximate exp2? | ln | log\d+ | powu?
- name: SD59x18
  files: [sd59x18/Math.sol, sd59x18/Conversions.sol]
  skip: *approximate
  keep: gm | avg
- name: UD60x18Casting
  files: [ud60x18/Casting.sol]
  skip: &aliases (un)?wrap | [su]d(\d+x18)?
- name: SD59x18Casting
  files: [sd59x18/Casting.sol]
  skip: *aliases
- name: SD1x18Casting
  files: [sd1x18/Casting.sol]
  skip: *aliases
- name: UD21x18Casting
  files: [ud21x18/Casting.sol]
  skip: *aliases
- name: Uint256Casting
  files: [casting/Uint256.sol]
- name: UD60x18Helpers
  files: [ud60x18/Helpers.sol]
  draw: &shifts {'[lr]shift\.bits': ["0..260"]}
- name: SD59x18Helpers
  files: [sd59x18/Helpers.sol]
  draw: *shifts
