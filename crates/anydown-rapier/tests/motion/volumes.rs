//! Triggers, water and rails.
