"""A wallet in custody, as an agent meets an MPC wallet: it has no key, and a service signs what a policy allows."""
