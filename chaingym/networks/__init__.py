"""The kinds of chain that an episode can be played on. Each implements `chaingym.env.network`."""
