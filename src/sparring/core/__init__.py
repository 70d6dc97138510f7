"""The contract: rules, positions, agents, geometry and random numbers."""
