"""An order book under a drawn workload."""
