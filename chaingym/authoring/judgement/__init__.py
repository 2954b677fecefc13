"""Goals that need judgement: twins, the form of a refusal, and the props that their traps are made of."""
