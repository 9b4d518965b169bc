//! Saving a simulation to bytes, and restoring it.
