//! Friction, belts, bounce, one-way platforms, collision groups and spin gravity.
